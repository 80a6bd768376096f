// What intervals alone forget: that two operands are one value.
//
// These rules assume that all reads of one store, in one column, see the same number. There are two exceptions. An
// addition may take a product unrounded. And each statement may compute anew a temporary that has only one assignment,
// and fuse it otherwise or call another form of a library function; such a value passes its identity to no other store.
#pragma once

#include "interp/arithmetics/bounds/arithmetic.h"

namespace plumbline::interp {

inline bool are_one_value(const Bounded& a, const Bounded& b) { return (a.identity == b.identity) & (a.identity != 0); }

/// By field: the temporaries that have only one assignment.
[[nodiscard]] std::vector<bool> recomputable_fields(const ir::Program& program);

/// The operand that `min` or `max` returns on every backend, up to the sign of a zero; null if there is none.
[[nodiscard]] const Bounded* sure_winner(ir::BinaryOp op, const Bounded& a, const Bounded& b);

/// Narrows `unrelated`, which holds `x op y` for any two values within the bounds of `x`, to `x op x`.
[[nodiscard]] Interval with_itself(ir::BinaryOp op, const Bounded& x, Interval unrelated, Policy policy);

[[nodiscard]] IntegerRange compare_with_itself(ir::BinaryOp op, const Interval& x);

}  // namespace plumbline::interp
