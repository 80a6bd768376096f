// Sets of floats, and the operations that IEEE 754 specifies on them.
#pragma once

#include "interp/scalar.h"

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
  [[nodiscard]] bool has_zero() const { return lo <= 0 && hi >= 0; }
  [[nodiscard]] bool holds(double x) const { return std::isnan(x) ? nan : !below(x, lo) && !below(hi, x); }
  [[nodiscard]] double magnitude() const { return std::max(-lo, hi); }
};

inline Interval hull(Interval a, Interval b) {
  return {below(b.lo, a.lo) ? b.lo : a.lo, below(a.hi, b.hi) ? b.hi : a.hi, a.nan || b.nan};
}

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

/// How an operation's result is rounded.
struct Rounding {
  ir::Type type;
  /// Down at `lo` and up at `hi`, which holds the true result and its rounding to any wider type. If false: to nearest.
  bool outward;
};

/// The greatest value of `type` that is not above `x`, and the least that is not below it.
[[nodiscard]] double round_down(long double x, ir::Type type);
[[nodiscard]] double round_up(long double x, ir::Type type);

[[nodiscard]] inline Interval negate(Interval x) { return {-x.hi, -x.lo, x.nan}; }
[[nodiscard]] Interval absolute(Interval x);
[[nodiscard]] Interval add(Interval a, Interval b, Rounding rounding);
[[nodiscard]] Interval multiply(Interval a, Interval b, Rounding rounding);
[[nodiscard]] Interval divide(Interval a, Interval b, Rounding rounding);
[[nodiscard]] Interval modulo(Interval a, Interval b, Rounding rounding);
[[nodiscard]] Interval square_root(Interval x, Rounding rounding);
/// Either operand, where one is NaN or both are zero.
[[nodiscard]] Interval minimum(Interval a, Interval b);

/// The results that a comparison may have.
[[nodiscard]] IntegerRange compare(ir::BinaryOp op, Interval a, Interval b);

}  // namespace plumbline::interp
