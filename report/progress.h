#pragma once

#include <chrono>
#include <string>

namespace plumbline::report {

/// Tells on standard error how a long command is doing: in one line that is redrawn on a terminal, and otherwise in a
/// line now and then, so that a night's log stays short.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { erase(); }

  void update(const std::string& line);

  /// A line that stays.
  void say(const std::string& line);

 private:
  void erase();

  bool is_terminal_;
  bool is_drawn_ = false;
  std::chrono::steady_clock::time_point started_, next_line_;
};

}  // namespace plumbline::report
