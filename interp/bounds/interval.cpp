#include "interp/bounds/interval.h"

#include <bit>

#include "interp/bounds/ranges.h"

namespace plumbline::interp {
namespace {

/// The neighbour above `x`, which is neither NaN nor +inf.
template <class Float>
Float next_up(Float x) {
  using Bits = std::conditional_t<sizeof(Float) == 4, std::int32_t, std::int64_t>;
  if (x == 0) return std::numeric_limits<Float>::denorm_min();
  return std::bit_cast<Float>(std::bit_cast<Bits>(x) + (x > 0 ? 1 : -1));
}

template <class Float, class Wide>
double round_up_to(Wide x) {
  const auto near = static_cast<Float>(x);
  return near < x ? next_up(near) : near;
}

/// A number with the sign of `x * y - z`, where all three are finite.
double excess(double x, double y, double z) {
  if (std::abs(z) > 0x1p-900) return std::fma(x, y, -z);
  if (x == 0 || y == 0) return -z;
  // The difference could underflow, so scale it.
  int x_exponent = 0, y_exponent = 0;
  x = std::frexp(x, &x_exponent), y = std::frexp(y, &y_exponent);
  return std::fma(x, y, -std::ldexp(z, -x_exponent - y_exponent));
}

/// The result of an operation on two points, from its nearest float64 and the sign of what that leaves out.
template <class Remainder>
Interval rounded(double near, bool exact, Rounding rounding, const Remainder& remainder) {
  if (!rounding.outward || exact || std::isnan(near)) return Interval::of(nearest(near, rounding.type));
  const double rest = std::isinf(near) ? -near : remainder();
  const double lo = rest < 0 ? -next_up(-near) : near, hi = rest > 0 ? next_up(near) : near;
  if (rounding.type == ir::Type::Float64) return {lo, hi, false};
  return {-round_up_to<float>(-lo), round_up_to<float>(hi), false};
}

Interval sum_of(double a, double b, Rounding rounding) {
  const double sum = a + b;
  return rounded(sum, std::isinf(a) || std::isinf(b), rounding,
                 [&] { return std::abs(a) >= std::abs(b) ? b - (sum - a) : a - (sum - b); });
}

Interval product_of(double a, double b, Rounding rounding) {
  const double product = a * b;
  return rounded(product, std::isinf(a) || std::isinf(b), rounding, [&] { return excess(a, b, product); });
}

Interval quotient_of(double a, double b, Rounding rounding) {
  const double quotient = a / b;
  return rounded(quotient, std::isinf(a) || std::isinf(b) || b == 0, rounding,
                 [&] { return b > 0 ? -excess(quotient, b, a) : excess(quotient, b, a); });
}

Interval root_of(double x, Rounding rounding) {
  const double root = std::sqrt(x);
  return rounded(root, std::isinf(x), rounding, [&] { return -excess(root, root, x); });
}

Interval modulo_of(double a, double b, Rounding rounding) {
  const double rest = std::fmod(a, b);
  if (rest == 0) return Interval::of(std::copysign(0.0, b));
  return (rest < 0) != (b < 0) ? sum_of(rest, b, rounding) : Interval::of(rest);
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

}  // namespace

double round_up(long double x, ir::Type type) {
  return type == ir::Type::Float32 ? round_up_to<float>(x) : round_up_to<double>(x);
}

double round_down(long double x, ir::Type type) { return -round_up(-x, type); }

Interval absolute(Interval x) {
  if (!x.has_numbers()) return x;
  return {x.has_zero() ? 0.0 : std::min(std::abs(x.lo), std::abs(x.hi)), std::abs(x.magnitude()), x.nan};
}

Interval add(Interval a, Interval b, Rounding rounding) {
  if (!a.is_finite() || !b.is_finite()) return over_landmarks(a, b, rounding, sum_of);
  return {sum_of(a.lo, b.lo, rounding).lo, sum_of(a.hi, b.hi, rounding).hi, a.nan || b.nan};
}

Interval multiply(Interval a, Interval b, Rounding rounding) {
  if (!a.is_finite() || !b.is_finite()) return over_landmarks(a, b, rounding, product_of);
  return over_corners(a, b, rounding, product_of);
}

Interval divide(Interval a, Interval b, Rounding rounding) {
  if (!a.is_finite() || !b.is_finite() || b.has_zero()) return over_landmarks(a, b, rounding, quotient_of);
  return over_corners(a, b, rounding, quotient_of);
}

Interval modulo(Interval a, Interval b, Rounding rounding) {
  if (!a.has_numbers() || !b.has_numbers()) return Interval::only_nan();
  if (a.is_point() && b.is_point()) return over_landmarks(a, b, rounding, modulo_of);
  if (a.is_finite() && b.is_finite() && !b.has_zero()) {
    // While the quotient's floor stays the same, the result is linear in each operand.
    const Interval quotient = divide(a, b, {ir::Type::Float64, true});
    if (std::floor(quotient.lo) == std::floor(quotient.hi)) return over_corners(a, b, rounding, modulo_of);
  }
  return {b.lo < 0 ? b.lo : 0.0, b.hi > 0 ? b.hi : -0.0, a.nan || b.nan || !a.is_finite() || b.has_zero()};
}

Interval square_root(Interval x, Rounding rounding) {
  const Interval valid = clip(x, -0.0, kInfinity);
  if (!valid.has_numbers()) return Interval::only_nan();
  return {root_of(valid.lo, rounding).lo, root_of(valid.hi, rounding).hi, x.nan || x.lo < 0};
}

Interval minimum(Interval a, Interval b) {
  Interval result = Interval::nothing();
  // An operand counts wherever it may be the lesser, or equal to the other.
  const auto lesser = [](Interval x, double most) { return clip(x, -kInfinity, most == 0 ? 0.0 : most); };
  if (a.has_numbers() && b.has_numbers()) result = hull(lesser(a, b.hi), lesser(b, a.hi));
  if (a.nan) result = hull(result, b);
  if (b.nan) result = hull(result, a);
  result.nan = a.nan || b.nan;
  return result;
}

IntegerRange compare(ir::BinaryOp op, Interval a, Interval b) {
  const std::int64_t unordered = op == ir::BinaryOp::NotEqual;
  if (!a.has_numbers() || !b.has_numbers()) return {unordered, unordered};
  const IntegerRange ordered = compare_ends(op, a, b);
  return a.nan || b.nan ? hull(ordered, {unordered, unordered}) : ordered;
}

}  // namespace plumbline::interp
