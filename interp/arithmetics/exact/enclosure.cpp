#include "interp/arithmetics/exact/enclosure.h"

#include <fmt/format.h>

#include "interp/stop.h"

namespace plumbline::interp {
namespace {

using ir::BinaryOp;
using ir::UnaryOp;

/// Reducing an angle takes as many bits of pi as its exponent says.
constexpr mpfr_exp_t kLargestAngle = 1 << 16;

/// From `compute(result)`, which rounds down and returns 0 if it was exact.
template <class Compute>
Enclosure enclose(mpfr_prec_t precision, const Compute& compute) {
  Enclosure result(precision);
  const bool inexact = compute(result.lo) != 0;
  mpfr_set(result.hi, result.lo, MPFR_RNDN);
  if (inexact) mpfr_nextabove(result.hi);
  return result;
}

/// Widens `x` to hold `other`, which is the result at another end of the operands.
void include(Enclosure& x, const Enclosure& other) {
  const auto is_pole = [](const Enclosure& end) { return end.is_point() && mpfr_inf_p(end.lo); };
  if (mpfr_nan_p(x.lo) != mpfr_nan_p(other.lo) || is_pole(x) || is_pole(other)) {
    throw_unresolved("whether this result is finite");
  }
  mpfr_min(x.lo, x.lo, other.lo, MPFR_RNDD);
  mpfr_max(x.hi, x.hi, other.hi, MPFR_RNDU);
}

Enclosure at(BigFunction function, const BigFloat& x) {
  return enclose(mpfr_get_prec(x), [&](BigFloat& result) { return function(result, x, MPFR_RNDD); });
}

bool has_integer(const Enclosure& x) { return mpfr_lessequal_p(to_whole(UnaryOp::Ceil, x).lo, x.hi); }

/// Whether `function` is monotone on all of `x`, or undefined on all of it. `first` and `last` are its ends' values.
bool is_monotone(UnaryOp function, const Enclosure& x, const Enclosure& first, const Enclosure& last,
                 const BigFloat& width) {
  if (mpfr_nan_p(first.lo) && mpfr_nan_p(last.lo) && x.has_zero() && function != UnaryOp::Acosh) return false;
  if (function == UnaryOp::Tan) return mpfr_cmp_ui(width, 1) < 0 && mpfr_lessequal_p(first.lo, last.hi);
  if (function != UnaryOp::Gamma) return true;
  if (mpfr_sgn(x.lo) <= 0 && has_integer(x)) return false;
  // Only the slope's sign matters, and at full precision `digamma` takes far longer than `gamma`.
  BigFloat at_lo(8), at_hi(8);
  mpfr_digamma(at_lo, x.lo, MPFR_RNDN), mpfr_digamma(at_hi, x.hi, MPFR_RNDN);
  return mpfr_sgn(at_lo) == mpfr_sgn(at_hi);
}

}  // namespace

void throw_unresolved(std::string_view what) {
  throw Fault{fmt::format("exact arithmetic cannot tell {}", what),
              "it may be an exact tie, as in `sqrt(x) * sqrt(x) == x`; `--arithmetic ieee` still has an answer",
              std::string(kUnresolved)};
}

Enclosure negate(const Enclosure& x) {
  Enclosure result(x.precision());
  mpfr_neg(result.lo, x.hi, MPFR_RNDD);
  mpfr_neg(result.hi, x.lo, MPFR_RNDU);
  return result;
}

Enclosure absolute(const Enclosure& x) {
  Enclosure result = apply(BinaryOp::Max, x, negate(x));
  if (x.has_zero()) mpfr_set_zero(result.lo, 1);
  return result;
}

Enclosure to_whole(UnaryOp op, const Enclosure& x) {
  int (*const functions[])(mpfr_ptr, mpfr_srcptr) = {mpfr_floor, mpfr_ceil, mpfr_trunc, mpfr_roundeven, mpfr_round};
  const auto function = functions[static_cast<int>(op) - static_cast<int>(UnaryOp::Floor)];
  Enclosure result(x.precision());
  function(result.lo, x.lo), function(result.hi, x.hi);
  return result;
}

Enclosure apply(UnaryOp function, const Enclosure& argument) {
  const Enclosure x = function == UnaryOp::Cosh && !argument.is_point() ? absolute(argument) : argument;
  const bool wave = function == UnaryOp::Sin || function == UnaryOp::Cos;
  for (const BigFloat* end : {&x.lo, &x.hi}) {
    const bool huge = mpfr_regular_p(*end) ? mpfr_get_exp(*end) > kLargestAngle : mpfr_inf_p(*end) && !x.is_point();
    if (huge && (wave || function == UnaryOp::Tan)) throw_unresolved("the phase of so large an angle");
  }
  Enclosure result = at(big_function(function), x.lo);
  if (x.is_point()) return result;

  BigFloat width(x.precision());
  mpfr_sub(width, x.hi, x.lo, MPFR_RNDU);
  if (wave) {
    // Their slope is at most 1.
    mpfr_sub(result.lo, result.lo, width, MPFR_RNDD);
    mpfr_add(result.hi, result.hi, width, MPFR_RNDU);
    return result;
  }
  const Enclosure last = at(big_function(function), x.hi);
  if (!is_monotone(function, x, result, last, width)) throw_unresolved("on which side of a pole or turn this lies");
  include(result, last);
  return result;
}

Enclosure apply(BinaryOp op, const Enclosure& a, const Enclosure& b) {
  if (op == BinaryOp::Add || op == BinaryOp::Min || op == BinaryOp::Max) {
    const auto function = op == BinaryOp::Add ? mpfr_add : op == BinaryOp::Min ? mpfr_min : mpfr_max;
    Enclosure result(a.precision());
    function(result.lo, a.lo, b.lo, MPFR_RNDD), function(result.hi, a.hi, b.hi, MPFR_RNDU);
    return result;
  }
  if (op == BinaryOp::Divide && b.has_zero()) throw_unresolved("whether this divisor is zero");
  if (op == BinaryOp::Power && mpfr_sgn(a.lo) < 0 && !b.is_point() && has_integer(b)) {
    throw_unresolved("whether this exponent is a whole number");
  }

  const auto function = op == BinaryOp::Multiply ? mpfr_mul : op == BinaryOp::Divide ? mpfr_div : mpfr_pow;
  const auto corner = [&](const BigFloat& x, const BigFloat& y) {
    return enclose(a.precision(), [&](BigFloat& result) { return function(result, x, y, MPFR_RNDD); });
  };
  Enclosure result = corner(a.lo, b.lo);
  if (!a.is_point()) include(result, corner(a.hi, b.lo));
  if (!b.is_point()) include(result, corner(a.lo, b.hi));
  if (!a.is_point() && !b.is_point()) include(result, corner(a.hi, b.hi));
  if (op == BinaryOp::Power && !a.is_point() && a.has_zero()) include(result, corner(BigFloat::of(0), b.lo));
  return result;
}

}  // namespace plumbline::interp
