#pragma once

#include "backend/backend.h"

namespace plumbline::gpu {

/// `cuda`: the generated CUDA on a GPU.
[[nodiscard]] backend::BackendRef cuda_backend();

/// `cuda-sim`: the same text and launches, simulated on the CPU.
[[nodiscard]] backend::BackendRef cuda_sim_backend();

}  // namespace plumbline::gpu
