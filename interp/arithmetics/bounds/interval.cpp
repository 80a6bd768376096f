#include "interp/arithmetics/bounds/interval.h"

#include "interp/arithmetics/bounds/ranges.h"

namespace plumbline::interp {
namespace {

Interval rounded(Nearest near, Rounding rounding) {
  return std::isnan(near.value) ? Interval::only_nan() : Interval{near.down(rounding), near.up(rounding), false};
}

/// With an infinite operand or a division by zero, nothing is rounded.
Nearest result_of(ir::BinaryOp op, double a, double b) {
  if (op == ir::BinaryOp::Add) return sum_of(a, b);
  const bool finite = std::isfinite(a) && std::isfinite(b);
  if (op == ir::BinaryOp::Multiply) return finite ? product_of(a, b) : Nearest{a * b};
  if (!finite || b == 0) return {a / b};
  return b > 0 ? quotient_of(a, b) : -quotient_of(a, -b);
}

Interval root_of(double x, Rounding rounding) {
  const double root = std::sqrt(x), surplus = excess(root, root, x);
  return rounded({root, surplus<0, surplus> 0}, rounding);
}

Interval modulo_of(double a, double b, Rounding rounding) {
  const double rest = std::fmod(a, b);
  if (rest == 0) return Interval::of(std::copysign(0.0, b));
  return (rest < 0) != (b < 0) ? rounded(sum_of(rest, b), rounding) : Interval::of(rest);
}

template <class Operation>
Interval over_landmarks(Interval a, Interval b, Rounding rounding, const Operation& operation) {
  Interval result{kInfinity, -kInfinity, a.nan || b.nan};
  for_each_landmark(
      a, [&](double x) { for_each_landmark(b, [&](double y) { result = hull(result, operation(x, y, rounding)); }); });
  return result;
}

/// For an operation that is monotone in each operand, and has no NaN, on all of `a` and `b`.
template <class Operation>
Interval over_corners(Interval a, Interval b, Rounding rounding, const Operation& operation) {
  Interval result = operation(a.lo, b.lo, rounding);
  if (!a.is_point()) result = hull(result, operation(a.hi, b.lo, rounding));
  if (!b.is_point()) result = hull(result, operation(a.lo, b.hi, rounding));
  if (!a.is_point() && !b.is_point()) result = hull(result, operation(a.hi, b.hi, rounding));
  result.nan = a.nan || b.nan;
  return result;
}

/// With the divisor's sign.
Interval floored_modulo(Interval a, Interval b, Rounding rounding) {
  if (a.is_point() && b.is_point()) return over_landmarks(a, b, rounding, modulo_of);
  if (a.is_finite() && b.is_finite() && !b.has_zero()) {
    // While the quotient's floor stays the same, the result is linear in each operand.
    const Interval quotient = divide(a, b, {Type::Float64, true});
    if (std::floor(quotient.lo) == std::floor(quotient.hi)) return over_corners(a, b, rounding, modulo_of);
  }
  return {b.lo < 0 ? b.lo : 0.0, b.hi > 0 ? b.hi : -0.0, a.nan || b.nan || !a.is_finite() || b.has_zero()};
}

/// With the dividend's sign.
Interval truncated_modulo(Interval a, Interval b, Rounding rounding) {
  const auto of_sizes = [&](Interval part) {
    return part.has_numbers() ? floored_modulo(absolute(part), absolute(b), rounding) : part;
  };
  Interval result = hull(of_sizes(clip(a, 0.0, kInfinity)), negate(of_sizes(clip(a, -kInfinity, -0.0))));
  result.nan |= a.nan;
  return result;
}

}  // namespace

double scaled_excess(double x, double y, double z) {
  if (x == 0 || y == 0) return -z;
  int x_exponent = 0, y_exponent = 0;
  x = std::frexp(x, &x_exponent), y = std::frexp(y, &y_exponent);
  return std::fma(x, y, -std::ldexp(z, -x_exponent - y_exponent));
}

Interval absolute(Interval x) {
  if (!x.has_numbers()) return x;
  return {x.has_zero() ? 0.0 : std::min(std::abs(x.lo), std::abs(x.hi)), std::abs(x.magnitude()), x.nan};
}

Interval on_any_sets(ir::BinaryOp op, const Interval& a, const Interval& b, Rounding rounding) {
  const auto at = [&](double x, double y, Rounding) { return rounded(result_of(op, x, y), rounding); };
  const bool monotone = a.is_finite() && b.is_finite() && !(op == ir::BinaryOp::Divide && b.has_zero());
  return monotone ? over_corners(a, b, rounding, at) : over_landmarks(a, b, rounding, at);
}

Interval before_rounding(Interval x, Type type) {
  if (!x.has_numbers()) return x;
  const Format format = format_of(type);
  const auto lowered = [&](double end) {
    if (end > format.largest) return format.largest;
    return end - std::max(std::ldexp(std::abs(end), -format.digits), format.least);
  };
  return {lowered(x.lo), -lowered(-x.hi), x.nan};
}

Interval modulo(Interval a, Interval b, Rounding rounding, Remainder remainder) {
  if (!a.has_numbers() || !b.has_numbers()) return Interval::only_nan();
  if (remainder == Remainder::Divisor) return floored_modulo(a, b, rounding);
  const Interval truncated = truncated_modulo(a, b, rounding);
  return remainder == Remainder::Dividend ? truncated : hull(truncated, floored_modulo(a, b, rounding));
}

Interval square_root(Interval x, Rounding rounding) {
  const Interval valid = clip(x, -0.0, kInfinity);
  if (!valid.has_numbers()) return Interval::only_nan();
  return {root_of(valid.lo, rounding).lo, root_of(valid.hi, rounding).hi, x.nan || x.lo < 0};
}

Interval minimum(Interval a, Interval b, NanOperand nan) {
  Interval result = Interval::nothing();
  // An operand counts wherever it may be the lesser, or equal to the other.
  const auto lesser = [](Interval x, double most) { return clip(x, -kInfinity, most == 0 ? 0.0 : most); };
  if (a.has_numbers() && b.has_numbers()) result = hull(lesser(a, b.hi), lesser(b, a.hi));
  const bool is_open = nan == NanOperand::Either, may_drop = is_open || nan == NanOperand::Dropped;
  if (a.nan && (may_drop || nan == NanOperand::Second)) result = hull(result, b);
  if (b.nan && (may_drop || nan == NanOperand::First)) result = hull(result, a);
  result.nan = (a.nan && b.nan) || (a.nan && (is_open || nan == NanOperand::First)) ||
               (b.nan && (is_open || nan == NanOperand::Second));
  return result;
}

IntegerRange compare(ir::BinaryOp op, const Interval& a, const Interval& b) {
  const std::int64_t unordered = op == ir::BinaryOp::NotEqual;
  if (!a.has_numbers() || !b.has_numbers()) return {unordered, unordered};
  const IntegerRange ordered = compare_ends(op, a, b);
  return a.nan || b.nan ? hull(ordered, {unordered, unordered}) : ordered;
}

}  // namespace plumbline::interp
