// The liberties of the policy `port`.
#pragma once

#include "interp/arithmetics/bounds/interval.h"

namespace plumbline::interp {

/// All that lies within `ulps` of a number of `x`, as a share of that number. So a zero stays exact.
[[nodiscard]] Interval loosened(Interval x, Type type, double ulps);

/// An input or a literal. A subnormal may count as zero, and of NaN and the infinities nothing is promised.
[[nodiscard]] Interval port_number(Interval x, Type type);

/// What may stand for the result `x` of an arithmetic operation.
[[nodiscard]] Interval port_result(Interval x, Type type, const ErrorModel& model);

}  // namespace plumbline::interp
