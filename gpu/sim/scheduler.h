#pragma once

#include <cstdint>

#include "gpu/sim/memory.h"

namespace plumbline::gpu::sim {

/// Runs the job's launches on `memory`, with a fiber for each thread. `seed` decides the order of the blocks, and that
/// of the threads after each barrier and shuffle. Throws `backend::Crashed` at the first fault.
void run_launches(const Job& job, const LoadedModule& module, Memory& memory, std::uint64_t seed);

}  // namespace plumbline::gpu::sim
