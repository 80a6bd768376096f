#pragma once

#include "gpu/emit/source.h"
#include "gpu/job.h"

namespace plumbline::gpu {

/// The buffers and launches that run the kernels of `write_source` on `frame`.
[[nodiscard]] Job make_job(const Mapping& mapping, const ir::Frame& frame);

}  // namespace plumbline::gpu
