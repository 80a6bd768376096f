// Runs CUDA on the CPU, and finds what would make it go wrong on a device.
#pragma once

#include <memory>

#include "gpu/job.h"

namespace plumbline::gpu {

namespace sim {
class LoadedModule;
}

class Simulator {
 public:
  /// Builds the module's text with the host's compiler. Throws `backend::Unavailable` or `backend::Refused`.
  explicit Simulator(const Module& module);

  /// Runs `job` in an order of blocks and threads that `seed` decides. Throws `backend::Crashed`, and leaves the host's
  /// memory alone, on: a launch that a device would refuse, an access out of range, a race, a divergent barrier or
  /// shuffle, and a result that depends on uninitialised memory.
  void run(const Job& job, std::uint64_t seed = 0) const;

  /// A letter for each of a kernel's parameters: `p` for a pointer, `i` for a `long long`.
  [[nodiscard]] std::string parameters_of(const std::string& kernel) const;

 private:
  std::shared_ptr<const sim::LoadedModule> module_;
};

}  // namespace plumbline::gpu
