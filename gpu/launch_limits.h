// What every device from compute capability 7.0 on accepts.
#pragma once

#include "gpu/job.h"

namespace plumbline::gpu {

inline constexpr int kWarpSize = 32;
inline constexpr std::int64_t kMaxBlockThreads = 1024;
inline constexpr std::int64_t kMaxStaticSharedBytes = 48 << 10;

constexpr std::int64_t volume(const Dim3& size) { return size.x * size.y * size.z; }

/// Throws `backend::Crashed` if a device would refuse one of the launches, or if the job contradicts itself.
void check_job(const Job& job);

}  // namespace plumbline::gpu
