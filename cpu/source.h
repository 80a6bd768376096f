#pragma once

#include "codegen/emit/routine.h"

namespace plumbline::cpu {

struct CodeStyle {
  bool unit_stride = true;
  bool vectorise = true;
  bool predicated = true;  ///< The plan's loops are masked, so neighbouring points can go through them in step.
  bool prefetch = true, stream = true, interior = true, search = true;
};

/// A generated routine. Its arguments are `ni`, `nj`, `nk`, `i0`, `i1`, `j0`, `j1`, `k0`, `k1`, whether stores
/// should go round the caches, and then for each of its fields the address of point (0, 0, 0) and the strides.
using Entry = void(const std::int64_t* arguments);

/// C++ that includes no header, with an `extern "C"` entry for each routine.
[[nodiscard]] std::string write_source(const codegen::Plan& plan, const std::vector<codegen::Routine>& routines,
                                       CodeStyle style);

}  // namespace plumbline::cpu
