#include "interp/arithmetics/bounds/library.h"

#include <bit>

#include "interp/arithmetics/functions.h"
#include "interp/arithmetics/libm.h"

namespace plumbline::interp {
namespace {

using ir::UnaryOp;

/// `x ** n` may be computed as products up to this `|n|`.
constexpr double kMostFactors = 1024;

/// The gap between neighbours of `type` just above `size`.
double ulp_at(long double size, Type type) {
  const Format format = format_of(type);
  const double within = std::clamp<long double>(size, format.least_normal, format.largest);
  const double binade = std::bit_cast<double>(std::bit_cast<std::uint64_t>(within) & std::uint64_t{0x7ff} << 52);
  return binade * (type == Type::Float32 ? 0x1p-23 : 0x1p-52);
}

/// All values of the same sign within `ulps` of the correctly rounded one, where the true value is finite and near
/// `value`. The slack is measured in the binade above, if that is near, so that it holds for larger results too.
[[gnu::flatten]] Interval around(long double value, double ulps, Type type) {
  if (std::isnan(value)) return Interval::only_nan();
  const Format format = format_of(type);
  const long double size = std::min<long double>(std::abs(value), format.largest * 2.0L);
  const double lo = round_down(size * (1 - kEstimateError), type), hi = round_up(size * (1 + kEstimateError), type);
  const long double slack = ulps * static_cast<long double>(ulp_at(size + 4 * ulps * ulp_at(size, type), type));
  const double least = size >= format.largest + 2 * slack ? format.largest : round_down(lo - slack, type);
  const Interval result{least > 0 ? least : 0.0, round_up(hi + slack, type), false};
  return std::signbit(value) ? negate(result) : result;
}

/// One function of one library.
struct LibraryFunction {
  UnaryOp op;
  Type type;
  double ulps;

  [[nodiscard]] Interval near(long double value) const { return around(value, ulps, type); }

  /// C's Annex F fixes the results at zeros, poles and infinities, such as `exp(0)` and `log(1)`.
  [[nodiscard]] Interval at(double x) const {
    const long double value = estimate(op, x);
    const bool extreme = value == 0 || std::isinf(value);
    const bool fixed = x == 0 || std::isinf(x) ? extreme || value == std::trunc(value) : std::abs(x) == 1 && extreme;
    return fixed ? Interval::of(static_cast<double>(value)) : near(value);
  }

  /// Where the function is monotone on `x`. The neighbours of an end with a fixed result are not exact.
  [[nodiscard]] Interval between_ends(Interval x) const {
    if (!x.has_numbers()) return Interval::nothing();
    if (x.lo == x.hi) return x.is_point() ? at(x.lo) : hull(at(x.lo), at(x.hi));
    return hull(near(estimate(op, x.lo)), near(estimate(op, x.hi)));
  }

  /// Where it is monotone from `lo` to `hi`, and NaN elsewhere.
  [[nodiscard]] Interval on_domain(Interval x, double lo, double hi) const {
    Interval result = between_ends(clip(x, lo, hi));
    result.nan = x.lo < lo || x.hi > hi;
    return result;
  }
};

/// `sin`, `cos` and `tan` turn or jump only where `slope` changes sign, which it does once in every pi.
Interval periodic(const LibraryFunction& f, Interval x) {
  if (x.lo == x.hi) return f.between_ends(x);
  const Interval whole = f.op == UnaryOp::Tan ? Interval{-kInfinity, kInfinity, false} : hull(f.near(-1), f.near(1));
  if (!(x.hi - x.lo < 3)) return {whole.lo, whole.hi, !x.is_finite()};

  const auto slope = [&](double at) {
    return f.op == UnaryOp::Cos ? -estimate(UnaryOp::Sin, at) : estimate(UnaryOp::Cos, at);
  };
  const bool rises_first = slope(x.lo) > 0;
  if (rises_first == (slope(x.hi) > 0)) return f.between_ends(x);
  return f.op == UnaryOp::Tan ? whole : hull(f.between_ends(x), f.near(rises_first ? 1 : -1));
}

Interval gamma(const LibraryFunction& f, Interval x) {
  constexpr double kTurn = 1.4616321449683623;  // Where it is least, on the positive axis.
  if (x.lo == x.hi) return f.between_ends(x);
  if (!std::signbit(x.lo)) return x.holds(kTurn) ? hull(f.between_ends(x), f.at(kTurn)) : f.between_ends(x);
  if (x.hi >= 0 || std::ceil(x.lo) <= x.hi) return Interval::anything();

  // Between two poles log|gamma| is convex, so it is greatest at an end, and its slope is less than `steepest`.
  const long double to_pole = std::min(x.lo - std::floor(x.lo), std::ceil(x.hi) - x.hi);
  const long double steepest = 1 / to_pole + 2 + std::log(1 - x.lo);
  return hull(f.between_ends(x), f.near(estimate(f.op, x.lo) * std::exp(-steepest * (x.hi - x.lo))));
}

Interval on_numbers(const LibraryFunction& f, Interval x) {
  switch (f.op) {
    case UnaryOp::Log:
    case UnaryOp::Log10: return f.on_domain(x, -0.0, kInfinity);
    case UnaryOp::Asin:
    case UnaryOp::Acos:
    case UnaryOp::Atanh: return f.on_domain(x, -1, 1);
    case UnaryOp::Acosh: return f.on_domain(x, 1, kInfinity);
    case UnaryOp::Cosh: return f.between_ends(absolute(x));
    case UnaryOp::Sin:
    case UnaryOp::Cos:
    case UnaryOp::Tan: return periodic(f, x);
    case UnaryOp::Gamma: return gamma(f, x);
    default: return f.between_ends(x);
  }
}

/// `x ** y` by the library, or as `n` products in any order, with the reciprocal taken first or last.
Interval power_near(double x, double y, double factors, Type type, const ErrorModel& model) {
  const long double value = estimate_power(x, y);
  double ulps = power_error(model.libm, type);
  if (factors == 0) return around(value, ulps, type);

  ulps = std::max(ulps, factors > 0 ? factors : -2 * factors);
  if (factors > 0) return around(value, ulps, type);
  // The product may be subnormal, with two bits fewer, or overflow, while its reciprocal does neither.
  const double least_normal = format_of(type).least_normal;
  const Interval result = around(value, std::abs(value) * least_normal > 0.5 ? 4 * ulps : ulps, type);
  return std::abs(value) < least_normal ? hull(result, Interval::of(std::signbit(value) ? -0.0 : 0.0)) : result;
}

}  // namespace

Interval library_function(UnaryOp function, Type type, Interval x, const ErrorModel& model) {
  if (!x.has_numbers()) return x;
  Interval result = on_numbers({function, type, 1.0 * library_error(model.libm, function, type, x.hi)}, x);
  if (result.has_numbers() && may_underflow_early(model.libm, function, type, x.lo, x.hi))
    result = with_both_zeros(result);
  result.nan |= x.nan;
  return result;
}

Interval power(Type type, Interval base, Interval exponent, const ErrorModel& model) {
  // Where the exponent is in doubt, any whole number in it may be the one.
  const double whole = std::ceil(exponent.lo);
  const bool has_whole = whole <= exponent.hi;
  double factors = 0;
  if (contracts(model.policy) && has_whole && whole <= kMostFactors && exponent.hi >= -kMostFactors) {
    factors = std::copysign(std::min(std::floor(exponent.magnitude()), kMostFactors), whole);
  }

  const bool points = base.lo == base.hi && exponent.lo == exponent.hi;
  const auto at = [&](double x, double y) {
    const bool fixed = x == 0 || x == 1 || std::isinf(x) || y == 0 || std::isinf(y);
    if (fixed && (points || (y == 0 && exponent.lo == exponent.hi) || (x == 1 && base.is_point()))) {
      return Interval::of(static_cast<double>(estimate_power(x, y)));
    }
    return power_near(x, y, factors, type, model);
  };
  const auto over_landmarks = [&](Interval xs) {
    Interval result = Interval::nothing();
    for_each_landmark(
        xs, [&](double x) { for_each_landmark(exponent, [&](double y) { result = hull(result, at(x, y)); }); });
    return result;
  };

  Interval result = over_landmarks(base);
  const Interval negative = clip(base, -kInfinity, -0.0);
  if (negative.has_numbers() && exponent.has_numbers() && !points) {
    if (exponent.lo < exponent.hi) {
      const Interval sizes = over_landmarks(absolute(negative));
      if (has_whole) result = hull(result, hull(sizes, negate(sizes)));
    }
    result.nan |= negative.lo < 0 && (exponent.lo < exponent.hi || !has_whole);
  }
  // `nan ** 0` and `1 ** nan` are 1.
  if ((base.nan && exponent.has_zero()) || (exponent.nan && base.holds(1))) result = hull(result, Interval::of(1));
  result.nan |= base.nan && (exponent.nan || exponent.lo != 0 || exponent.hi != 0);
  result.nan |= exponent.nan && (base.lo != 1 || base.hi != 1);
  return result;
}

Interval whole_power(Type type, Interval base, Interval exponent, ErrorModel model) {
  if (exponent.magnitude() > kMostFactors) return Interval::anything();
  model.policy = Policy::Contract;
  return power(type, base, exponent, model);
}

}  // namespace plumbline::interp
