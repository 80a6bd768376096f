#include "interp/arithmetics/exact/arithmetic.h"

#include <boost/multiprecision/gmp.hpp>

#include "interp/arithmetics/exact/enclosure.h"
#include "interp/arithmetics/ieee.h"
#include "interp/arithmetics/integers.h"

namespace plumbline::interp {

using Integer = boost::multiprecision::number<boost::multiprecision::gmp_int, boost::multiprecision::et_off>;
using Rational = boost::multiprecision::number<boost::multiprecision::gmp_rational, boost::multiprecision::et_off>;

struct BigReal {
  std::variant<Rational, Enclosure> value;
};

namespace {

using ir::BinaryOp;
using ir::UnaryOp;
using Real = ExactNumber;

constexpr Type kFloat64 = Type::Float64;

Real machine(double x) { return {{.real = x}}; }
const Enclosure* enclosure_in(const Real& x) { return x.big ? std::get_if<Enclosure>(&x.big->value) : nullptr; }
bool is_zero(const Real& x) { return !x.big && x.machine.real == 0; }
bool is_finite(const Real& x) { return x.big || std::isfinite(x.machine.real); }
bool is_nan(const Real& x) { return !x.big && std::isnan(x.machine.real); }
bool is_rational(const Real& x) { return is_finite(x) && !enclosure_in(x); }

Rational rational_of(const Real& x) {
  if (x.big) return std::get<Rational>(x.big->value);
  Rational value;
  mpq_set_d(value.backend().data(), x.machine.real);
  return value;
}

/// `operation` on two rationals, neither of which is copied.
template <class Operation>
auto on_rationals(const Real& a, const Real& b, const Operation& operation) {
  thread_local Rational spares[2];
  const auto view = [](const Real& x, Rational& spare) -> const Rational& {
    if (x.big) return std::get<Rational>(x.big->value);
    mpq_set_d(spare.backend().data(), x.machine.real);
    return spare;
  };
  return operation(view(a, spares[0]), view(b, spares[1]));
}

std::int64_t bits_of(const Rational& x) {
  const auto& parts = x.backend().data();
  return static_cast<std::int64_t>(mpz_sizeinbase(mpq_numref(parts), 2) + mpz_sizeinbase(mpq_denref(parts), 2));
}

/// `x` itself if it is a machine float, and otherwise 1 with its sign: enough to meet a zero, an infinity or NaN.
Scalar stand_in(const Real& x) {
  if (!x.big) return x.machine;
  const Enclosure* enclosure = enclosure_in(x);
  if (enclosure && enclosure->has_zero()) throw_unresolved("the sign of this number");
  return {.real = 1.0 * (enclosure ? mpfr_sgn(enclosure->lo) : std::get<Rational>(x.big->value).sign())};
}

/// The operations on reals. They stay rational while that takes no more than a budget of bits.
struct Reals {
  std::int64_t precision;

  [[nodiscard]] std::int64_t budget() const { return 8 * precision; }

  [[nodiscard]] Enclosure enclose(const Rational& x) const {
    Enclosure result(precision);
    mpfr_set_q(result.lo, x.backend().data(), MPFR_RNDD), mpfr_set_q(result.hi, x.backend().data(), MPFR_RNDU);
    return result;
  }

  [[nodiscard]] Enclosure enclose(const Real& x) const {
    if (x.big) return enclosure_in(x) ? *enclosure_in(x) : enclose(std::get<Rational>(x.big->value));
    Enclosure result(precision);
    mpfr_set_d(result.lo, x.machine.real, MPFR_RNDD), mpfr_set_d(result.hi, x.machine.real, MPFR_RNDU);
    return result;
  }

  /// `zero` is the result if `x` is zero.
  [[nodiscard]] Real make(Rational x, double zero = 0.0) const {
    if (x.is_zero()) return machine(zero);
    if (bits_of(x) > budget()) return {{}, std::make_shared<const BigReal>(BigReal{enclose(x)})};
    return {{}, std::make_shared<const BigReal>(BigReal{std::move(x)})};
  }

  /// A zero whose ends differ in sign stays an enclosure, since its sign is unknown.
  [[nodiscard]] Real make(Enclosure x) const {
    if (x.is_point() && !mpfr_regular_p(x.lo) && (mpfr_nan_p(x.lo) || mpfr_signbit(x.lo) == mpfr_signbit(x.hi))) {
      return machine(x.lo.nearest(kFloat64));
    }
    if (x.is_point() && mpfr_regular_p(x.lo) && std::abs(mpfr_get_exp(x.lo)) < precision) {
      Rational value;
      mpfr_get_q(value.backend().data(), x.lo);
      return make(std::move(value));
    }
    return {{}, std::make_shared<const BigReal>(BigReal{std::move(x)})};
  }

  [[nodiscard]] Real by_enclosures(BinaryOp op, const Real& a, const Real& b) const {
    Enclosure result = apply(op, enclose(a), enclose(b));
    // Rounding down makes `x + -x` negative, which rounding to nearest does not.
    if (op == BinaryOp::Add && mpfr_zero_p(result.lo)) mpfr_set_zero(result.lo, 1);
    return make(std::move(result));
  }

  [[nodiscard]] Real negative(const Real& x) const {
    if (!x.big) return machine(-x.machine.real);
    return enclosure_in(x) ? make(negate(*enclosure_in(x))) : make(-rational_of(x));
  }

  [[nodiscard]] Real sum(const Real& a, const Real& b) const {
    if (!is_finite(a) || !is_finite(b)) return machine((a.big ? 0 : a.machine.real) + (b.big ? 0 : b.machine.real));
    if (is_zero(a) && is_zero(b)) return machine(a.machine.real + b.machine.real);
    if (is_zero(a) || is_zero(b)) return is_zero(a) ? b : a;
    return is_rational(a) && is_rational(b) ? make(on_rationals(a, b, std::plus()))
                                            : by_enclosures(BinaryOp::Add, a, b);
  }

  [[nodiscard]] Real difference(const Real& a, const Real& b) const {
    const bool ordinary = is_rational(a) && is_rational(b) && !is_zero(a) && !is_zero(b);
    return ordinary ? make(on_rationals(a, b, std::minus())) : sum(a, negative(b));
  }

  /// `op` is `Multiply` or `Divide`.
  [[nodiscard]] Real product(BinaryOp op, const Real& a, const Real& b) const {
    if (is_nan(a) || is_nan(b)) return machine(kNan);
    const bool rationals = is_rational(a) && is_rational(b);
    if (!is_finite(a) || !is_finite(b) || (is_zero(b) && op == BinaryOp::Divide) ||
        (rationals && (is_zero(a) || is_zero(b)))) {
      return {Ieee::binary(op, kFloat64, stand_in(a), stand_in(b))};
    }
    if (!rationals) return by_enclosures(op, a, b);
    return make(op == BinaryOp::Multiply ? on_rationals(a, b, std::multiplies()) : on_rationals(a, b, std::divides()));
  }

  [[nodiscard]] Real whole(UnaryOp op, const Real& x) const {
    if (enclosure_in(x)) return make(to_whole(op, *enclosure_in(x)));
    // Only the parity of the integer part matters, and whether the rest is none, below a half, a half, or more.
    const Rational value = rational_of(x);
    const Integer even = numerator(value) / denominator(value) / 2 * 2;
    const Rational halves = abs(value - even) * 2;
    const double quarters =
        2 * (numerator(halves) / denominator(halves)).convert_to<double>() + (denominator(halves) != 1);
    const double rest = Ieee::unary(op, kFloat64, {.real = value.sign() * quarters / 4}).real;
    return make(Rational(even + static_cast<int>(rest)), rest);
  }

  [[nodiscard]] Real modulo(const Real& a, const Real& b) const {
    if (!is_finite(a) || is_nan(b) || is_zero(b)) return machine(kNan);
    if (is_zero(a)) return machine(std::copysign(0.0, stand_in(b).real));
    if (!is_finite(b)) return (stand_in(a).real < 0) == (b.machine.real < 0) ? a : b;
    const Real times = whole(UnaryOp::Floor, product(BinaryOp::Divide, a, b));
    const Real rest = sum(a, negative(product(BinaryOp::Multiply, times, b)));
    return is_zero(rest) ? machine(std::copysign(0.0, stand_in(b).real)) : rest;
  }

  [[nodiscard]] Real power(const Real& a, const Real& b) const {
    if (is_rational(a) && is_rational(b) && !is_zero(a)) {
      const Rational base = rational_of(a), exponent = rational_of(b);
      if (denominator(exponent) == 1 && abs(exponent) * bits_of(base) <= budget()) {
        const auto times = abs(numerator(exponent)).convert_to<unsigned>();
        const Rational result(pow(numerator(base), times), pow(denominator(base), times));
        return make(exponent < 0 ? 1 / result : result);
      }
    }
    return by_enclosures(BinaryOp::Power, a, b);
  }

  [[nodiscard]] bool compares(BinaryOp op, const Real& a, const Real& b) const {
    if (is_nan(a) || is_nan(b)) return op == BinaryOp::NotEqual;
    if (!is_finite(a) || !is_finite(b))
      return compare(op, (is_finite(a) ? b.machine.real < 0 : a.machine.real > 0) ? 1 : -1);
    if (is_rational(a) && is_rational(b))
      return compare(op, on_rationals(a, b, [](const Rational& x, const Rational& y) { return x.compare(y); }));
    if (a.big == b.big) return compare(op, 0);
    const Enclosure x = enclose(a), y = enclose(b);
    const int least = mpfr_cmp(x.lo, y.hi), most = mpfr_cmp(x.hi, y.lo);
    const bool result = compare(op, least);
    if (compare(op, most) != result || compare(op, std::clamp(0, least, std::max(least, most))) != result) {
      throw_unresolved("how these two compare");
    }
    return result;
  }

  /// `op` is `Min` or `Max`.
  [[nodiscard]] Real extreme(BinaryOp op, const Real& a, const Real& b) const {
    if (is_nan(a) || is_nan(b)) return machine(kNan);
    if (is_finite(a) && is_finite(b) && (enclosure_in(a) || enclosure_in(b))) {
      const Enclosure x = enclose(a), y = enclose(b);
      if (mpfr_lessequal_p(x.lo, y.hi) && mpfr_lessequal_p(y.lo, x.hi)) return make(apply(op, x, y));
    }
    return compares(op == BinaryOp::Min ? BinaryOp::Less : BinaryOp::Greater, a, b) ? a : b;
  }
};

}  // namespace

ExactNumber ExactArithmetic::cast(const Number& x, Type from, Type to) const {
  if (!x.big) return {Ieee::cast(x.machine, from, to)};
  if (is_float(to)) return to < from ? Number{rounded(x, to)} : x;
  const Reals reals{precision_};
  if (to == Type::Bool) return {{.integer = reals.compares(BinaryOp::NotEqual, x, machine(0))}};

  const Enclosure whole = reals.enclose(reals.whole(UnaryOp::Trunc, x));
  if (!whole.is_point()) throw_unresolved("the integer part of this number");
  const std::int64_t value = mpfr_get_si(whole.lo, MPFR_RNDZ);
  if (mpfr_cmp_si(whole.lo, value) != 0 || wrap(value, to) != value) throw_unfit(whole.lo.nearest(kFloat64), to);
  return {{.integer = value}};
}

ExactNumber ExactArithmetic::unary(UnaryOp op, Type type, const Number& x) const {
  const Reals reals{precision_};
  if (op >= UnaryOp::Sqrt) return reals.make(apply(op, reals.enclose(x)));
  if (!x.big) return {Ieee::unary(op, type, x.machine)};
  if (op == UnaryOp::SignBit) return {Ieee::unary(op, type, stand_in(x))};
  if (op >= UnaryOp::IsNan) return {{.integer = op == UnaryOp::IsFinite}};
  if (op == UnaryOp::Negate) return reals.negative(x);
  if (op != UnaryOp::Abs) return reals.whole(op, x);
  return enclosure_in(x) ? reals.make(absolute(*enclosure_in(x))) : reals.make(abs(rational_of(x)));
}

ExactNumber ExactArithmetic::binary(BinaryOp op, Type type, const Number& a, const Number& b) const {
  const bool chooses = op == BinaryOp::Min || op == BinaryOp::Max || ir::is_comparison(op);
  if (!is_float(type) || (chooses && !a.big && !b.big)) return {Ieee::binary(op, type, a.machine, b.machine)};
  const Reals reals{precision_};
  switch (op) {
    case BinaryOp::Add: return reals.sum(a, b);
    case BinaryOp::Subtract: return reals.difference(a, b);
    case BinaryOp::Multiply:
    case BinaryOp::Divide: return reals.product(op, a, b);
    case BinaryOp::Modulo: return reals.modulo(a, b);
    case BinaryOp::Power:
    case BinaryOp::WholePower: return reals.power(a, b);
    case BinaryOp::Min:
    case BinaryOp::Max: return reals.extreme(op, a, b);
    default: return {{.integer = reals.compares(op, a, b)}};
  }
}

Scalar ExactArithmetic::rounded(const Number& x, Type type) const {
  if (!x.big) return x.machine;
  // A rational that is a tie has few digits, so at some precision it encloses to a point.
  const Enclosure enclosure = Reals{precision_}.enclose(x);
  const double lo = enclosure.lo.nearest(type), hi = enclosure.hi.nearest(type);
  if (lo != hi || (below(lo, hi) && precision_ < 2048)) throw_unresolved("which way this number rounds");
  return {.real = hi};
}

}  // namespace plumbline::interp
