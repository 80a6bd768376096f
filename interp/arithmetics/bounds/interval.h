// Sets of floats, and the operations that IEEE 754 specifies on them.
#pragma once

#include "interp/arithmetics/bounds/rounding.h"

namespace plumbline::interp {

/// The numbers from `lo` to `hi`, with -0.0 below 0.0, and perhaps NaN. An infinite end is itself a member.
struct Interval {
  double lo, hi;
  bool nan;

  [[nodiscard]] static Interval nothing() { return {kInfinity, -kInfinity, false}; }
  [[nodiscard]] static Interval only_nan() { return {kInfinity, -kInfinity, true}; }
  [[nodiscard]] static Interval anything() { return {-kInfinity, kInfinity, true}; }
  [[nodiscard]] static Interval of(double x) { return std::isnan(x) ? only_nan() : Interval{x, x, false}; }

  [[nodiscard]] bool has_numbers() const { return lo <= hi; }
  [[nodiscard]] bool is_point() const { return lo == hi && std::signbit(lo) == std::signbit(hi); }
  [[nodiscard]] bool is_finite() const { return lo > -kInfinity && hi < kInfinity && has_numbers(); }
  [[nodiscard]] bool has_zero() const { return (lo <= 0) & (hi >= 0); }
  [[nodiscard]] bool holds(double x) const { return std::isnan(x) ? nan : !below(x, lo) && !below(hi, x); }
  [[nodiscard]] double magnitude() const { return std::max(-lo, hi); }

  /// Whether it is finite, and its ends have the same sign. Its magnitudes then run from `least` to `most`.
  [[nodiscard]] bool has_one_sign() const { return is_finite() && std::signbit(lo) == std::signbit(hi); }
  [[nodiscard]] double least() const { return std::min(std::abs(lo), std::abs(hi)); }
  [[nodiscard]] double most() const { return std::max(std::abs(lo), std::abs(hi)); }
};

inline Interval hull(Interval a, Interval b) {
  return {below(b.lo, a.lo) ? b.lo : a.lo, below(a.hi, b.hi) ? b.hi : a.hi, a.nan || b.nan};
}

inline bool is_ordinary(Interval x) { return x.is_finite() && !x.nan; }
inline Interval with_both_zeros(Interval x) { return hull(x, {-0.0, 0.0, false}); }

/// The numbers of `x` from `lo` to `hi`.
inline Interval clip(Interval x, double lo, double hi) {
  const Interval part{below(x.lo, lo) ? lo : x.lo, below(hi, x.hi) ? hi : x.hi, false};
  return below(part.hi, part.lo) ? Interval::nothing() : part;
}

/// Calls `visit` with the ends of `x`, and with those of -1, -0.0, 0.0 and 1 that lie between them.
/// Between these, `+ - * /` and `**` are monotone in each operand.
template <class Visit>
void for_each_landmark(Interval x, const Visit& visit) {
  if (!x.has_numbers()) return;
  visit(x.lo);
  for (const double mark : {-1.0, -0.0, 0.0, 1.0}) {
    if (below(x.lo, mark) && below(mark, x.hi)) visit(mark);
  }
  if (!x.is_point()) visit(x.hi);
}

[[nodiscard]] inline Interval negate(Interval x) { return {-x.hi, -x.lo, x.nan}; }
[[nodiscard]] Interval absolute(Interval x);

/// `+`, `*` or `/` on any two sets. The three below come here for those with infinities or zeros.
[[nodiscard]] Interval on_any_sets(ir::BinaryOp op, const Interval& a, const Interval& b, Rounding rounding);

[[nodiscard]] inline Interval add(const Interval& a, const Interval& b, Rounding rounding) {
  if (!a.is_finite() || !b.is_finite()) return on_any_sets(ir::BinaryOp::Add, a, b, rounding);
  return {sum_of(a.lo, b.lo).down(rounding), sum_of(a.hi, b.hi).up(rounding), a.nan || b.nan};
}

/// The product or quotient of two sets of one sign each, from its least and greatest magnitude.
[[nodiscard]] inline Interval with_sign(double least, double most, const Interval& a, const Interval& b) {
  const double sign = std::copysign(1.0, a.lo) * std::copysign(1.0, b.lo);
  return {std::min(sign * least, sign * most), std::max(sign * least, sign * most), a.nan || b.nan};
}

[[nodiscard]] inline Interval multiply(const Interval& a, const Interval& b, Rounding rounding) {
  if (!a.has_one_sign() || !b.has_one_sign()) return on_any_sets(ir::BinaryOp::Multiply, a, b, rounding);
  return with_sign(product_of(a.least(), b.least()).down(rounding), product_of(a.most(), b.most()).up(rounding), a, b);
}

[[nodiscard]] inline Interval divide(const Interval& a, const Interval& b, Rounding rounding) {
  if (!a.has_one_sign() || !b.has_one_sign() || b.least() == 0)
    return on_any_sets(ir::BinaryOp::Divide, a, b, rounding);
  return with_sign(quotient_of(a.least(), b.most()).down(rounding), quotient_of(a.most(), b.least()).up(rounding), a,
                   b);
}

/// All the numbers that round to one of `x` in `type`.
[[nodiscard]] Interval before_rounding(Interval x, Type type);

[[nodiscard]] Interval modulo(Interval a, Interval b, Rounding rounding, Remainder remainder);
[[nodiscard]] Interval square_root(Interval x, Rounding rounding);
/// Either operand, where both are zero.
[[nodiscard]] Interval minimum(Interval a, Interval b, NanOperand nan);

/// The results that a comparison may have.
[[nodiscard]] IntegerRange compare(ir::BinaryOp op, const Interval& a, const Interval& b);

}  // namespace plumbline::interp
