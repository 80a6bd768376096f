// How far a maths library may be from the correctly rounded result.
#pragma once

#include "interp/policy.h"
#include "ir/expr.h"

namespace plumbline::interp {

/// In ulp. `function` is a library function, and `type` a float.
[[nodiscard]] int library_error(Libm libm, ir::UnaryOp function, ir::Type type);
[[nodiscard]] int power_error(Libm libm, ir::Type type);

}  // namespace plumbline::interp
