#pragma once

namespace plumbline::fuzz {

/// While one lives, SIGINT and SIGTERM are only noted, so that a campaign can end in good order.
class SignalCatcher {
 public:
  SignalCatcher();
  SignalCatcher(const SignalCatcher&) = delete;
  ~SignalCatcher();

  [[nodiscard]] bool has_caught() const;

 private:
  void (*interrupt_)(int);
  void (*terminate_)(int);
};

}  // namespace plumbline::fuzz
