// Turns CUDA into something that the host's compiler builds, without changing its text.
#pragma once

#include "backend/shared_object.h"

namespace plumbline::gpu::sim {

/// Each `__shared__` array starts at a multiple of this, which marks it as one and leaves a gap after it.
inline constexpr unsigned long kSharedAlignment = 1 << 16;

inline constexpr const char* kRuntimeSymbol = "plumbline_runtime";
inline constexpr const char* kKernelSymbolPrefix = "plumbline_kernel_";

/// `cuda` between a prelude that stands in for CUDA's built-ins and a `Kernel` for each `__global__` function.
/// The compiler's sanitizers announce each access and each bad array index, to our `Runtime` instead of their own.
[[nodiscard]] backend::Recipe host_recipe(const std::string& cuda);

}  // namespace plumbline::gpu::sim
