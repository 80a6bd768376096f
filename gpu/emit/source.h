#pragma once

#include "gpu/emit/block_plan.h"

namespace plumbline::gpu {

/// A plan, cut into kernels and mapped to blocks.
struct Mapping {
  codegen::Plan plan;
  std::vector<codegen::Routine> routines;
  std::vector<BlockPlan> blocks;  ///< By routine.
  bool unit_stride = true;
};

/// How many arguments a kernel takes, with or without its strides.
[[nodiscard]] std::size_t count_arguments(const Mapping& mapping, std::size_t routine, bool with_strides);

/// Whether a kernel's strides are too many to be arguments. It then reads them from a table, its last argument.
[[nodiscard]] bool has_stride_table(const Mapping& mapping, std::size_t routine);

/// CUDA C++ that includes no header, with a kernel for each routine.
///
/// A kernel takes `ni`, `nj`, `nk`, the tiles `across` the grid, the levels from `bottom` to `top` and the `chunk` of
/// them that a block takes. Then come its fields: for a global one the address of point (0, 0, 0) and the strides, for
/// one in scratch memory the address alone. `blockIdx.x` counts tiles and `blockIdx.y` chunks. A collapsing kernel has
/// a block for each result instead, with `across` of them a level.
[[nodiscard]] std::string write_source(const Mapping& mapping);

}  // namespace plumbline::gpu
