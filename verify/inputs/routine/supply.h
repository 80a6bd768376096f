// Fits arrays to the parameters of a Fortran routine.
#pragma once

#include "interp/declare.h"

namespace plumbline::verify {

/// Gives the value of a parameter that the routine uses. A scalar has no dimensions.
using Supply = std::function<Array(const ir::Field&, const std::vector<interp::DeclaredDimension>&)>;

/// Gives the parameters of `program` the bounds of their arrays. Throws `InputError`.
[[nodiscard]] ir::Call supply_routine(ir::Program& program, const Supply& supply);

}  // namespace plumbline::verify
