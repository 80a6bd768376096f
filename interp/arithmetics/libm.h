// How far a maths library may be from the correctly rounded result.
#pragma once

#include "interp/policy.h"
#include "ir/expr.h"

namespace plumbline::interp {

/// In ulp, for arguments up to `greatest`. `function` is a library function, and `type` a float.
[[nodiscard]] int library_error(Libm libm, ir::UnaryOp function, Type type, double greatest);
[[nodiscard]] int power_error(Libm libm, Type type);

/// Whether it may give 0 for some argument from `least` to `greatest`, although the true value is only tiny.
[[nodiscard]] bool may_underflow_early(Libm libm, ir::UnaryOp function, Type type, double least, double greatest);

}  // namespace plumbline::interp
