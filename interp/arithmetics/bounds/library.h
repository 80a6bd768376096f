// What a maths library may return.
#pragma once

#include "interp/arithmetics/bounds/interval.h"

namespace plumbline::interp {

/// Both also hold the true value. `model.policy` is not `Fast`.
[[nodiscard]] Interval library_function(ir::UnaryOp function, Type type, Interval x, const ErrorModel& model);
[[nodiscard]] Interval power(Type type, Interval base, Interval exponent, const ErrorModel& model);
/// As products, whatever the policy.
[[nodiscard]] Interval whole_power(Type type, Interval base, Interval exponent, ErrorModel model);

}  // namespace plumbline::interp
