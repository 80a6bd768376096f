// The bounds that a Fortran routine declares for its arrays, which may follow from any of its other inputs.
#pragma once

#include "interp/oracle.h"

namespace plumbline::interp {

struct DeclaredDimension {
  std::int64_t lower = 1;
  std::optional<std::int64_t> extent;  ///< Nothing if the array's own will do.
};

/// Must leave the parameter's argument with an array of those dimensions, or throw.
using FitArray = std::function<void(ir::FieldId, const std::vector<DeclaredDimension>&)>;

/// Calls `fit` for each array parameter that the routine uses, after those that its bounds depend on. `call` already
/// has the scalars. Throws `InputError`.
void declare_arrays(const ir::Program& program, const ir::Call& call, const FitArray& fit);

}  // namespace plumbline::interp
