#pragma once

#include "verify/backend.h"

namespace plumbline::verify {

/// `cuda`: the generated CUDA on a GPU.
[[nodiscard]] BackendRef cuda_backend();

/// `cuda-sim`: the same text and launches, simulated on the CPU.
[[nodiscard]] BackendRef cuda_sim_backend();

}  // namespace plumbline::verify
