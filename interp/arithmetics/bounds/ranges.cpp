#include "interp/arithmetics/bounds/ranges.h"

namespace plumbline::interp {
namespace {

using ir::BinaryOp;
using Wide = __int128;

IntegerRange fitted(Wide lo, Wide hi, Type type) {
  const IntegerRange all = range_of(type);
  if (lo < all.lo || hi > all.hi) return all;
  return {static_cast<std::int64_t>(lo), static_cast<std::int64_t>(hi)};
}

IntegerRange multiply(IntegerRange a, IntegerRange b, Type type) {
  const auto [lo, hi] = std::minmax({Wide{a.lo} * b.lo, Wide{a.lo} * b.hi, Wide{a.hi} * b.lo, Wide{a.hi} * b.hi});
  return fitted(lo, hi, type);
}

IntegerRange divide(IntegerRange a, IntegerRange b, Type type) {
  if (b.lo <= 0 && b.hi >= 0) return range_of(type);
  const auto [lo, hi] = std::minmax({Wide{a.lo} / b.lo, Wide{a.lo} / b.hi, Wide{a.hi} / b.lo, Wide{a.hi} / b.hi});
  return fitted(lo, hi, type);
}

/// With the divisor's sign. `b` does not hold 0.
IntegerRange floored(IntegerRange a, IntegerRange b) {
  if (b.lo == b.hi) {
    const IntegerRange ends{floored_modulo(a.lo, b.lo), floored_modulo(a.hi, b.lo)};
    if (Wide{ends.hi} - ends.lo == Wide{a.hi} - a.lo) return ends;
  }
  return b.lo > 0 ? IntegerRange{0, b.hi - 1} : IntegerRange{b.lo + 1, 0};
}

/// With the dividend's sign. `b` does not hold 0.
IntegerRange truncated(IntegerRange a, IntegerRange b, Type type) {
  if (b.lo == range_of(Type::Int64).lo) return range_of(type);
  const IntegerRange positive = b.lo > 0 ? b : IntegerRange{-b.hi, -b.lo}, negative{-positive.hi, -positive.lo};
  if (a.lo >= 0 || a.hi <= 0) return floored(a, a.lo >= 0 ? positive : negative);
  return hull(floored({a.lo, 0}, negative), floored({0, a.hi}, positive));
}

IntegerRange power(IntegerRange a, IntegerRange b, Type type) {
  if (b.lo < 0) return range_of(type);
  // The extremes lie at an end of the bases or next to zero, with the least or greatest exponent of either parity.
  Wide lo = range_of(Type::Int64).hi, hi = range_of(Type::Int64).lo;
  const std::int64_t second = b.lo < b.hi ? 1 : 0;
  for (const std::int64_t base : {a.lo, std::clamp<std::int64_t>(0, a.lo, a.hi), a.hi}) {
    for (const std::int64_t exponent : {b.lo, b.lo + second, b.hi - second, b.hi}) {
      const std::optional<std::int64_t> result = integer_power(base, exponent);
      if (!result) return range_of(type);
      // The language promises the exact power only below 2^53: some backends go through `pow` on float64.
      const Wide size = *result < 0 ? -Wide{*result} : Wide{*result}, slack = size > Wide{1} << 53 ? size >> 51 : 0;
      lo = std::min(lo, *result - slack), hi = std::max(hi, *result + slack);
    }
  }
  return fitted(lo, hi, type);
}

}  // namespace

IntegerRange range_cast(IntegerRange x, Type to) {
  if (to == Type::Bool) return compare_ends(BinaryOp::NotEqual, x, IntegerRange{0, 0});
  const IntegerRange ends{wrap(x.lo, to), wrap(x.hi, to)};
  return Wide{ends.hi} - ends.lo == Wide{x.hi} - x.lo ? ends : range_of(to);
}

IntegerRange range_unary(ir::UnaryOp op, Type type, IntegerRange x) {
  const Wide lo = x.lo, hi = x.hi;
  switch (op) {
    case ir::UnaryOp::Not: return {1 - x.hi, 1 - x.lo};
    case ir::UnaryOp::Negate: return fitted(-hi, -lo, type);
    case ir::UnaryOp::Abs: return fitted(std::max({lo, -hi, Wide{0}}), std::max(-lo, hi), type);
    default: return x;
  }
}

IntegerRange range_modulo(Type type, IntegerRange a, IntegerRange b, Remainder remainder) {
  if (b.lo <= 0 && b.hi >= 0) return range_of(type);
  if (remainder == Remainder::Divisor) return floored(a, b);
  return remainder == Remainder::Dividend ? truncated(a, b, type) : hull(floored(a, b), truncated(a, b, type));
}

IntegerRange range_binary(BinaryOp op, Type type, IntegerRange a, IntegerRange b) {
  switch (op) {
    case BinaryOp::Add: return fitted(Wide{a.lo} + b.lo, Wide{a.hi} + b.hi, type);
    case BinaryOp::Subtract: return fitted(Wide{a.lo} - b.hi, Wide{a.hi} - b.lo, type);
    case BinaryOp::Multiply: return multiply(a, b, type);
    case BinaryOp::Divide: return divide(a, b, type);
    case BinaryOp::Power: return power(a, b, type);
    case BinaryOp::Min:
    case BinaryOp::And: return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)};
    case BinaryOp::Max:
    case BinaryOp::Or: return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)};
    default: return compare_ends(op, a, b);
  }
}

}  // namespace plumbline::interp
