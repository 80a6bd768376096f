// Floats under the policy `fast`, where each is either provably exact or anything.
#pragma once

#include "interp/arithmetics/bounds/arithmetic.h"

namespace plumbline::interp {

/// Whether `x` is one finite number, whatever the sign of a zero.
inline bool is_known(Interval x) { return x.lo == x.hi && is_ordinary(x); }

/// A value that backends take as it is.
[[nodiscard]] Bounded fast_number(Interval value, Type type);
[[nodiscard]] Bounded fast_binary(ir::BinaryOp op, Type type, const Bounded& a, const Bounded& b);
[[nodiscard]] Bounded fast_join(const Bounded& a, const Bounded& b);

}  // namespace plumbline::interp
