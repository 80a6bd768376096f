// Runs jobs on a real GPU. A process that has made a `Device` must not fork: its children could not use CUDA.
#pragma once

#include <functional>
#include <memory>

#include "gpu/job.h"

namespace plumbline::gpu {

/// The driver, and a context on the first device that `CUDA_VISIBLE_DEVICES` leaves.
struct Context;

struct RunOptions {
  /// Surrounds each buffer with zones that must come back untouched. They hide small overruns from compute-sanitizer.
  bool guards = true;
  /// Waits for each launch, so that a fault names its kernel.
  bool wait_for_each = true;
};

/// A module on the device.
class DeviceModule {
 public:
  /// Runs `job`, and gives the seconds from its first launch to the end of its last. Throws `backend::Crashed`, after
  /// which the process may have lost the device. It waits for ever for a kernel that hangs.
  double run(const Job& job, const RunOptions& options = {}) const;

 private:
  friend class Device;
  DeviceModule() = default;

  std::shared_ptr<const Context> context_;
  std::shared_ptr<void> module_;
};

class Device {
 public:
  /// Calls `on_wait` again and again while it queues for a device in exclusive mode. Throws `backend::Unavailable`.
  explicit Device(const std::function<void()>& on_wait = [] {});

  /// Its name, its architecture, and the versions of the driver and of NVRTC.
  [[nodiscard]] std::string description() const;

  /// Builds `module` for this device. Throws `backend::Unavailable`, `backend::Refused` or `backend::Crashed`.
  [[nodiscard]] DeviceModule load(const Module& module) const;

  /// The seconds that the device takes to copy so many bytes within its own memory. Throws `backend::Crashed`.
  [[nodiscard]] double time_copy(std::int64_t bytes) const;

 private:
  std::shared_ptr<const Context> context_;
};

}  // namespace plumbline::gpu
