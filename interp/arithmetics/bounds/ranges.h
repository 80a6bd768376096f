// Sets of bools and integers. An operation that may have no result gives the whole of its type.
#pragma once

#include "interp/arithmetics/integers.h"

namespace plumbline::interp {

/// The values of a bool that may be false, true, or both.
constexpr IntegerRange bools(bool may_be_false, bool may_be_true) {
  return {may_be_false ? 0 : 1, may_be_true ? 1 : 0};
}

/// The results of a comparison between two ranges that are not empty.
template <class Range>
IntegerRange compare_ends(ir::BinaryOp op, Range a, Range b) {
  const bool less = a.lo<b.hi, equal = (a.lo <= b.hi) & (b.lo <= a.hi), greater = a.hi> b.lo;
  const auto may_be = [&](bool result) {
    return (less & (compare(op, -1) == result)) | (equal & (compare(op, 0) == result)) |
           (greater & (compare(op, 1) == result));
  };
  return bools(may_be(false), may_be(true));
}

[[nodiscard]] IntegerRange range_cast(IntegerRange x, Type to);
[[nodiscard]] IntegerRange range_unary(ir::UnaryOp op, Type type, IntegerRange x);
[[nodiscard]] IntegerRange range_modulo(Type type, IntegerRange a, IntegerRange b, Remainder remainder);
/// Any other operation.
[[nodiscard]] IntegerRange range_binary(ir::BinaryOp op, Type type, IntegerRange a, IntegerRange b);

}  // namespace plumbline::interp
