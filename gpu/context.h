// The driver and the device as the rest of the host code sees them.
#pragma once

#include <functional>
#include <optional>

#include "backend/failure.h"
#include "gpu/driver.h"
#include "gpu/nvrtc.h"

namespace plumbline::gpu {

struct Context {
  /// As for `Device`.
  explicit Context(const std::function<void()>& on_wait);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  /// Throws unless `result` is success. `doing` completes "... failed". A lack of memory is no fault of the code.
  template <class Error = backend::Crashed>
  void check(int result, const std::string& doing) const {
    if (result == Driver::kOutOfMemory) throw backend::Unavailable(doing + " failed with " + explain(result));
    if (result != 0) throw Error(doing + " failed with " + explain(result));
  }

  [[nodiscard]] std::string explain(int result) const;

  Driver driver;
  int device = 0;
  std::string name;
  int capability = 0, driver_version = 0;
  std::optional<Nvrtc> nvrtc;  ///< Loaded last, since a missing GPU is the more useful thing to hear of.
  Architecture architecture;
};

/// What one piece of work holds on the device.
class Resources {
 public:
  explicit Resources(const Context& context) : context_(context) {}
  Resources(const Resources&) = delete;
  Resources& operator=(const Resources&) = delete;
  /// Gives back what is left without a word, since an earlier error is then on its way up.
  ~Resources();

  [[nodiscard]] DeviceAddress allocate(std::size_t bytes, const std::string& purpose);

  /// The seconds that the device spends on what `enqueue` gives it. `doing` names that in an error.
  [[nodiscard]] double time(const std::function<void()>& enqueue, const std::string& doing);

  /// Gives everything back. Throws `backend::Crashed`.
  void release();

 private:
  [[nodiscard]] void* create_event();

  const Context& context_;
  std::vector<std::function<int()>> releases_;
};

}  // namespace plumbline::gpu
