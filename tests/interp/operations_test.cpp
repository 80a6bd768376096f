// Properties of single operations, and of short chains of them, on ordinary and special values.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <bit>
#include <random>

#include "interp/arithmetics/big_float.h"
#include "interp/arithmetics/bounds/arithmetic.h"
#include "interp/arithmetics/bounds/ranges.h"
#include "interp/arithmetics/exact/arithmetic.h"
#include "interp/arithmetics/functions.h"
#include "interp/arithmetics/ieee.h"
#include "interp/stop.h"
#include "ir/spelling.h"

namespace plumbline::interp {
namespace {

using ir::BinaryOp;
using ir::UnaryOp;

constexpr ErrorModel kStrict{Policy::Strict, Libm::Glibc}, kContract{Policy::Contract, Libm::Glibc};
constexpr ErrorModel kPort{Policy::Port, Libm::Glibc}, kFast{Policy::Fast, Libm::Glibc};

template <class Property>
void check(int runs, const Property& property) {
  rc::detail::TestParams params;
  params.seed = 20;
  params.maxSuccess = runs;
  rc::detail::TestListenerAdapter quiet;
  const rc::detail::TestResult result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params, quiet);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

std::int64_t pick(std::int64_t least, std::int64_t most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

Type any_float_type() { return pick(0, 1) == 0 ? Type::Float64 : Type::Float32; }

double step(double x, Type type, std::int64_t steps) {
  for (const float to = steps < 0 ? -INFINITY : INFINITY; steps != 0; steps += steps < 0 ? 1 : -1) {
    x = type == Type::Float32 ? std::nextafterf(static_cast<float>(x), to) : std::nextafter(x, double{to});
  }
  return x;
}

double any_float(Type type) {
  const Format format = format_of(type);
  const double special[] = {0,
                            1,
                            0.5,
                            2,
                            kInfinity,
                            kNan,
                            format.largest,
                            format.least,
                            format.least_normal,
                            M_PI,
                            M_PI_2,
                            1.4616321449683623,
                            88.72,
                            709.78,
                            std::sqrt(format.largest)};
  const double sign = pick(0, 1) == 0 ? 1 : -1, fraction = std::ldexp(pick(1LL << 52, (1LL << 53) - 1), -53);
  switch (pick(0, 5)) {
    case 0: return nearest(sign * special[pick(0, std::ssize(special) - 1)], type);
    case 1: return step(nearest(sign * special[pick(0, std::ssize(special) - 1)], type), type, pick(-2, 2));
    case 2: return sign * pick(0, 24) / 4;
    case 3:
      return nearest(std::ldexp(sign * fraction, pick(std::ilogb(format.least), std::ilogb(format.largest))), type);
    default: return nearest(std::ldexp(sign * fraction, pick(-3, 4)), type);
  }
}

/// One that takes any two floats.
BinaryOp any_binary_up_to(BinaryOp last) {
  const auto op = static_cast<BinaryOp>(pick(0, static_cast<int>(last)));
  return op == BinaryOp::WholePower ? BinaryOp::Power : op;
}

/// A value, and bounds that hold it.
struct Operand {
  Scalar value;
  Bounded bounds;
};

Operand any_operand(Type type) {
  const BoundsArithmetic bounds(kStrict);
  const auto any = [&]() -> Scalar {
    if (is_float(type)) return {.real = any_float(type)};
    const auto [lo, hi] = range_of(type);
    const std::int64_t values[] = {lo + pick(0, 1), hi - pick(0, 1), pick(-4, 4), pick(-4, 4), pick(-130, 130)};
    return {.integer = wrap(values[pick(0, 4)], type)};
  };
  const Scalar value = any();
  Operand operand{value, bounds.number(value, type)};
  for (std::int64_t n = pick(0, 2); n > 0; --n) {
    const bool nearby = is_float(type) && pick(0, 1) == 0;
    const Scalar other = nearby ? Scalar{.real = step(value.real, type, pick(-9, 9))} : any();
    operand.bounds = bounds.join(operand.bounds, bounds.number(other, type), type);
  }
  return operand;
}

std::string spell(Scalar x, Type type) {
  return is_float(type) ? fmt::format("{:a}", x.real) : std::to_string(x.integer);
}

std::string spell(const Bounded& x, Type type) {
  if (!is_float(type)) return fmt::format("[{}, {}]", x.integer.lo, x.integer.hi);
  return fmt::format("[{:a}, {:a}]{}", x.real.lo, x.real.hi, x.real.nan ? " or NaN" : "");
}

std::string spell(const Operand& x, Type type) { return spell(x.value, type) + " in " + spell(x.bounds, type); }

template <class Describe>
void require_holds(const Bounded& bounds, Scalar x, Type type, std::string_view whose, const Describe& describe) {
  if (is_float(type) ? bounds.real.holds(x.real) : bounds.integer.lo <= x.integer && x.integer <= bounds.integer.hi)
    return;
  RC_FAIL(fmt::format("{}: {} gives {}, outside {}", describe(), whose, spell(x, type), spell(bounds, type)));
}

/// Checks an operation, given as a call on an arithmetic and a way to make that arithmetic's operands.
template <class Operation, class Describe>
void check_operation(Type operands, Type type, const Operation& operation, const Describe& describe) {
  const BoundsArithmetic strict(kStrict), contract(kContract);
  const auto by_bounds = [](const Operand& x) { return x.bounds; };
  const Bounded narrow = operation(strict, by_bounds), wide = operation(contract, by_bounds);
  try {
    const Scalar ieee = operation(Ieee{}, [](const Operand& x) { return x.value; });
    require_holds(narrow, ieee, type, "ieee, under strict,", describe);
    require_holds(wide, ieee, type, "ieee", describe);
    require_holds(operation(BoundsArithmetic(kPort), by_bounds), ieee, type, "ieee, under port,", describe);
    const BoundsArithmetic fast(kFast);
    require_holds(operation(fast, [&](const Operand& x) { return fast.number(x.value, operands); }), ieee, type,
                  "ieee, under fast,", describe);

    // One operation, correctly rounded, is the same in both.
    const ExactArithmetic exact(2048);
    const Scalar rounded = exact.rounded(operation(exact, [](const Operand& x) { return ExactNumber{x.value}; }), type);
    require_holds(strict.number(rounded, type), ieee, type, "ieee, against exact,", describe);
  } catch (const Fault& fault) {
    if (fault.rule == "unresolved") RC_FAIL(describe() + ": " + fault.message);
    RC_ASSERT(wide.integer == range_of(type));
  }
}

template <class Float>
double from_the_c_library(UnaryOp op, Float x) {
  Float (*const functions[])(Float) = {std::cbrt, std::exp,  std::log,   std::log10, std::tgamma, std::erf,  std::erfc,
                                       std::sin,  std::cos,  std::tan,   std::asin,  std::acos,   std::atan, std::sinh,
                                       std::cosh, std::tanh, std::asinh, std::acosh, std::atanh};
  return functions[static_cast<int>(op) - static_cast<int>(UnaryOp::Cbrt)](x);
}

TEST(Operations, BoundsHoldUnaryOperationsOnFloats) {
  check(20000, [] {
    const auto op = static_cast<UnaryOp>(pick(0, static_cast<int>(UnaryOp::Atanh)));
    if (op == UnaryOp::Not) return;
    const Type type = any_float_type();
    const Operand x = any_operand(type);
    const auto describe = [&] { return fmt::format("{} {}({})", name_of(type), ir::spelling_of(op), spell(x, type)); };
    const bool classifies = op >= UnaryOp::IsNan && op <= UnaryOp::IsFinite;
    check_operation(
        type, classifies ? Type::Bool : type, [&](const auto& a, auto make) { return a.unary(op, type, make(x)); },
        describe);

    if (!is_library_function(op)) return;
    const double real = x.value.real;
    const double theirs =
        type == Type::Float32 ? from_the_c_library(op, static_cast<float>(real)) : from_the_c_library(op, real);
    require_holds(BoundsArithmetic(kStrict).unary(op, type, x.bounds), {.real = theirs}, type, "glibc", describe);
  });
}

TEST(Operations, BoundsHoldBinaryOperations) {
  check(20000, [] {
    const BinaryOp op = any_binary_up_to(BinaryOp::NotEqual);
    const Type type = op != BinaryOp::Divide && pick(0, 3) == 0 ? static_cast<Type>(pick(1, 4)) : any_float_type();
    const Operand x = any_operand(type), y = any_operand(type);
    check_operation(
        type, ir::is_comparison(op) ? Type::Bool : type,
        [&](const auto& a, auto make) { return a.binary(op, type, make(x), make(y)); },
        [&] { return fmt::format("{} {} {} {}", name_of(type), spell(x, type), ir::spelling_of(op), spell(y, type)); });
  });
}

TEST(Operations, BoundsHoldConversionsAndOperationsOnIntegers) {
  check(4000, [] {
    const auto from = static_cast<Type>(pick(0, 6)), to = static_cast<Type>(pick(0, 6));
    const Operand x = any_operand(from);
    const auto describe = [&] { return fmt::format("{} {} to {}", name_of(from), spell(x, from), name_of(to)); };
    check_operation(
        from, to, [&](const auto& a, auto make) { return a.cast(make(x), from, to); }, describe);
    if (is_float(from)) return;
    const UnaryOp op = from == Type::Bool ? UnaryOp::Not : pick(0, 1) == 0 ? UnaryOp::Abs : UnaryOp::Negate;
    check_operation(
        from, from, [&](const auto& a, auto make) { return a.unary(op, from, make(x)); }, describe);
  });
}

TEST(Operations, ContractHoldsFusedWiderAndExactResults) {
  check(10000, [] {
    const Type type = any_float_type();
    const double a = any_float(type), b = any_float(type), d = any_float(type);
    const double c = pick(0, 1) == 0 ? any_float(type) : -nearest(a * b, type);
    const auto chain = [&](const auto& arithmetic) {
      const auto of = [&](double x) { return arithmetic.number({.real = x}, type); };
      const auto sum =
          arithmetic.binary(BinaryOp::Add, type, arithmetic.binary(BinaryOp::Multiply, type, of(a), of(b)), of(c));
      return arithmetic.binary(BinaryOp::Divide, type, sum, of(d));
    };
    const Bounded bounds = chain(BoundsArithmetic(kContract));
    const auto describe = [&] { return fmt::format("{} ({:a} * {:a} + {:a}) / {:a}", name_of(type), a, b, c, d); };
    const double fused = type == Type::Float32 ? std::fmaf(a, b, c) : std::fma(a, b, c);
    const ExactArithmetic exact(2048);

    require_holds(bounds, chain(Ieee{}), type, "ieee", describe);
    require_holds(bounds, {.real = nearest(fused / d, type)}, type, "FMA", describe);
    require_holds(bounds, {.real = nearest((static_cast<long double>(a) * b + c) / d, type)}, type, "long double",
                  describe);
    require_holds(bounds, exact.rounded(chain(exact), type), type, "exact", describe);
    const Interval strict = chain(BoundsArithmetic(kStrict)).real;
    RC_ASSERT(strict.is_point() != strict.nan);
  });
}

TEST(Operations, BoundsHoldExactFunctionsOfEnclosures) {
  check(6000, [] {
    const Type type = any_float_type();
    const double a = any_float(type), b = any_float(type);
    const auto among = [](UnaryOp first, UnaryOp last) {
      return static_cast<UnaryOp>(pick(static_cast<int>(first), static_cast<int>(last)));
    };
    const auto any_op = [&] {
      return pick(0, 2) == 0 ? among(UnaryOp::Abs, UnaryOp::RoundAway) : among(UnaryOp::Sqrt, UnaryOp::Atanh);
    };
    const UnaryOp inner = any_op(), outer = any_op();
    const BinaryOp op = any_binary_up_to(BinaryOp::Max);
    const bool swapped = pick(0, 1) == 0;
    const auto chain = [&](const auto& arithmetic) {
      const auto x = arithmetic.unary(inner, type, arithmetic.number({.real = a}, type));
      const auto y = arithmetic.number({.real = b}, type);
      return arithmetic.unary(outer, type, arithmetic.binary(op, type, swapped ? y : x, swapped ? x : y));
    };
    const auto describe = [&] {
      return fmt::format("{} {}({}({:a}) {} {:a}), swapped: {}", name_of(type), ir::spelling_of(outer),
                         ir::spelling_of(inner), a, ir::spelling_of(op), b, swapped);
    };
    const Bounded bounds = chain(BoundsArithmetic({Policy::Contract, Libm::Cuda}));
    require_holds(bounds, chain(Ieee{}), type, "ieee", describe);
    try {
      const ExactArithmetic exact(256);
      require_holds(bounds, exact.rounded(chain(exact), type), type, "exact", describe);
    } catch (const Fault&) {
      RC_DISCARD("unresolved at this precision");
    }
  });
}

TEST(Operations, BoundsHoldPowersAsProducts) {
  check(8000, [] {
    const Type type = any_float_type();
    const double x = any_float(type);
    const std::int64_t n = pick(-40, 40);
    const BinaryOp op = pick(0, 1) == 0 ? BinaryOp::Power : BinaryOp::WholePower;
    const auto power = [&](const auto& arithmetic) {
      return arithmetic.binary(op, type, arithmetic.number({.real = x}, type),
                               arithmetic.number({.real = 1.0 * n}, type));
    };
    const Bounded bounds =
        power(BoundsArithmetic({op == BinaryOp::Power ? Policy::Contract : Policy::Strict, Libm::Cuda}));
    const auto product = [&](double factor) {
      double result = 1;
      for (std::int64_t m = 0; m < std::abs(n); ++m) result = nearest(result * factor, type);
      return result;
    };
    const auto describe = [&] { return fmt::format("{} {:a} ** {}", name_of(type), x, n); };
    require_holds(bounds, power(Ieee{}), type, "ieee", describe);
    require_holds(bounds, {.real = n < 0 ? nearest(1 / product(x), type) : product(x)}, type, "a product", describe);
    if (n < 0)
      require_holds(bounds, {.real = product(nearest(1 / x, type))}, type, "a product of reciprocals", describe);
  });
}

TEST(Operations, ReductionsHoldInEveryOrderAndGrouping) {
  check(4000, [] {
    const Type type = any_float_type();
    const BinaryOp op = pick(0, 3) == 0 ? BinaryOp::Min : BinaryOp::Add;
    const bool tame = pick(0, 1) == 0;
    const BoundsArithmetic bounds({static_cast<Policy>(pick(0, 3))});
    std::vector<double> terms;
    std::string text;
    BoundsArithmetic::Total total{bounds.number({.real = op == BinaryOp::Add ? 0 : kInfinity}, type)};
    for (std::int64_t n = pick(1, 9); n > 0; --n) {
      const Scalar term{.real = tame ? std::ldexp(pick(-9, 9), pick(0, format_of(type).digits)) : any_float(type)};
      bounds.accumulate(total, op, type, bounds.number(term, type));
      terms.push_back(term.real), text += " " + spell(term, type);
    }
    while (terms.size() > 1) {
      const auto take = [&] {
        std::swap(terms[pick(0, std::ssize(terms) - 1)], terms.back());
        const double term = terms.back();
        return terms.pop_back(), term;
      };
      const double a = take(), b = take();
      terms.push_back(op == BinaryOp::Add ? nearest(a + b, type) : a < b ? a : b);
    }
    require_holds(bounds.result(total, op, type), {.real = terms[0]}, type, "some order",
                  [&] { return fmt::format("{} {} of{}", name_of(type), ir::spelling_of(op), text); });
  });
}

TEST(Operations, WhatFastCallsExactSurvivesRearranging) {
  int proved = 0;
  check(4000, [&] {
    const Type type = any_float_type();
    const BoundsArithmetic fast(kFast);
    const auto any = [&] { return std::ldexp(pick(-9, 9), pick(0, format_of(type).digits * 2 / 3) - 8); };
    const double a = any(), b = any(), c = any(), d = any();
    const auto of = [&](double x) { return fast.number({.real = x}, type); };
    const Bounded product =
        fast.binary(BinaryOp::Multiply, type, fast.binary(BinaryOp::Subtract, type, of(a), of(b)), of(c));
    const Interval bounds = fast.binary(BinaryOp::Add, type, product, of(d)).real;
    proved += bounds.is_finite();
    RC_ASSERT(bounds.holds(nearest(nearest(nearest(a * c, type) + d, type) - nearest(b * c, type), type)));
  });
  EXPECT_GT(proved, 1000);
}

TEST(Operations, BoundsHoldARemainderWithTheDividendsSign) {
  check(4000, [] {
    const Type type = pick(0, 1) == 0 ? static_cast<Type>(pick(1, 4)) : any_float_type();
    const Operand x = any_operand(type), y = any_operand(type);
    RC_PRE(is_float(type) || (y.value.integer != 0 && y.value.integer != -1));
    const Scalar rest = is_float(type) ? Scalar{.real = std::fmod(x.value.real, y.value.real)}
                                       : Scalar{.integer = x.value.integer % y.value.integer};
    const auto describe = [&] { return fmt::format("{} {} % {}", name_of(type), spell(x, type), spell(y, type)); };
    const BoundsArithmetic bounds(
        {Policy::Strict, Libm::Glibc, {pick(0, 1) == 0 ? Remainder::Dividend : Remainder::Either}});
    require_holds(bounds.binary(BinaryOp::Modulo, type, x.bounds, y.bounds), rest, type, "C", describe);
    require_holds(bounds.number(Ieee::truncated_modulo(type, x.value, y.value), type), rest, type, "C, against ieee,",
                  describe);
  });
}

TEST(Operations, BoundsHoldAnOperationOnOneStoredValue) {
  check(6000, [] {
    const BinaryOp op = any_binary_up_to(BinaryOp::NotEqual);
    const Type type = any_float_type();
    Operand x = any_operand(type);
    x.bounds.identity = 1;
    check_operation(
        type, ir::is_comparison(op) ? Type::Bool : type,
        [&](const auto& a, auto make) { return a.binary(op, type, make(x), make(x)); },
        [&] { return fmt::format("{} {} {} itself", name_of(type), spell(x, type), ir::spelling_of(op)); });
  });
}

TEST(Operations, PortHoldsOtherAlgebra) {
  check(6000, [] {
    const Type type = any_float_type();
    const auto any = [&] { return nearest(std::ldexp(pick(-(1LL << 53), 1LL << 53) | 1, pick(-60, -46)), type); };
    const double a = any(), b = pick(0, 1) == 0 ? any() : step(-a, type, pick(-9, 9)), c = any();
    const BoundsArithmetic port(kPort);
    const auto of = [&](double x) { return port.number({.real = x}, type); };
    const auto holds = [&](const char* form, BinaryOp inner, BinaryOp outer, double other) {
      require_holds(port.binary(outer, type, port.binary(inner, type, of(a), of(b)), of(c)),
                    {.real = nearest(other, type)}, type, form,
                    [&] { return fmt::format("{} a = {:a}, b = {:a}, c = {:a}", name_of(type), a, b, c); });
    };
    const auto rounded = [&](double x) { return nearest(x, type); };
    holds("a + (b + c)", BinaryOp::Add, BinaryOp::Add, a + rounded(b + c));
    holds("a * c + b * c", BinaryOp::Add, BinaryOp::Multiply, rounded(a * c) + rounded(b * c));
    holds("a * (b / c)", BinaryOp::Multiply, BinaryOp::Divide, a * rounded(b / c));
    holds("a / (b * c)", BinaryOp::Divide, BinaryOp::Divide, a / rounded(b * c));
    holds("a * (1 / c) + b / c", BinaryOp::Add, BinaryOp::Divide, rounded(a * rounded(1 / c)) + rounded(b / c));
  });
}

TEST(Operations, ExactOperationsHaveNoWidth) {
  check(1000, [] {
    const Type type = any_float_type();
    const BoundsArithmetic bounds(std::array{kStrict, kContract, kFast}[pick(0, 2)]);
    const auto op = static_cast<BinaryOp>(pick(0, static_cast<int>(BinaryOp::Divide)));
    const double a = pick(-99, 99) / 8.0, b = op == BinaryOp::Divide ? std::ldexp(1, pick(-4, 4)) : pick(-99, 99) / 8.0;
    const Interval result =
        bounds.binary(op, type, bounds.number({.real = a}, type), bounds.number({.real = b}, type)).real;
    RC_ASSERT(result.lo == result.hi && !result.nan);
  });
}

TEST(Operations, InexactOperationsAreOneStepWideUnderContract) {
  check(4000, [] {
    const Type type = any_float_type();
    const BoundsArithmetic bounds({Policy::Contract, Libm::Glibc, {Remainder::Divisor}});
    const auto op = static_cast<BinaryOp>(pick(0, static_cast<int>(BinaryOp::Modulo)));
    const Bounded a = bounds.number({.real = any_float(type)}, type),
                  b = bounds.number({.real = any_float(type)}, type);
    const Interval result = bounds.binary(op, type, a, b).real;
    RC_ASSERT(result.hi <= step(result.lo, type, 1));
  });
}

TEST(Operations, LibraryBoundsFollowTheTable) {
  const auto steps_allowed = [](Libm libm, UnaryOp op, Type type) {
    const BoundsArithmetic bounds({Policy::Strict, libm});
    const Interval range = bounds.unary(op, type, bounds.number({.real = 0.75}, type)).real;
    const double right = correctly_rounded(op, type, 0.75);
    int steps = 0;
    while (range.holds(step(right, type, steps + 1)) && range.holds(step(right, type, -steps - 1))) ++steps;
    EXPECT_FALSE(range.holds(step(right, type, steps + 2)) || range.holds(step(right, type, -steps - 2)));
    return steps;
  };
  EXPECT_EQ(steps_allowed(Libm::Cuda, UnaryOp::Exp, Type::Float64), 1);
  EXPECT_EQ(steps_allowed(Libm::Cuda, UnaryOp::Exp, Type::Float32), 2);
  EXPECT_EQ(steps_allowed(Libm::Cuda, UnaryOp::Gamma, Type::Float64), 10);
  EXPECT_EQ(steps_allowed(Libm::Cuda, UnaryOp::Atanh, Type::Float32), 3);
  EXPECT_EQ(steps_allowed(Libm::Glibc, UnaryOp::Sin, Type::Float64), 4);
  EXPECT_EQ(steps_allowed(Libm::Conservative, UnaryOp::Sin, Type::Float64), 8);
}

/// The values are those of SciPy 1.18.
TEST(Operations, BoundsHoldWhatScipyGives) {
  const auto holds = [](Libm libm, UnaryOp op, double x, double theirs) {
    const BoundsArithmetic bounds({Policy::Strict, libm});
    return bounds.unary(op, Type::Float64, bounds.number({.real = x}, Type::Float64)).real.holds(theirs);
  };
  for (const Libm libm : kLibms) {
    const bool may_be_scipy = libm == Libm::Numpy || libm == Libm::Conservative;
    EXPECT_EQ(holds(libm, UnaryOp::Erfc, 25.6, 5.292035239116921e-287), may_be_scipy);
    EXPECT_EQ(holds(libm, UnaryOp::Erfc, 26.7, 0), may_be_scipy);
    EXPECT_EQ(holds(libm, UnaryOp::Gamma, -170.9, -0.0), may_be_scipy);
    EXPECT_FALSE(holds(libm, UnaryOp::Erfc, 26.6, 0));
    EXPECT_FALSE(holds(libm, UnaryOp::Erfc, 1, std::erfc(1) * (1 + 1e-14)));
  }
}

/// Both the cheap path of `ieee` and the bounds rest on this.
TEST(Operations, EstimatesAreWithinTheirStatedError) {
  std::mt19937_64 random(1);
  for (int n = 0; n < 40000; ++n) {
    const auto op = static_cast<UnaryOp>(static_cast<int>(UnaryOp::Cbrt) + n % 19);
    const double x =
        std::ldexp(static_cast<double>(static_cast<std::int64_t>(random())), static_cast<int>(random() % 14) - 69);
    BigFloat truth(128);
    big_function(op)(truth, BigFloat::of(x), MPFR_RNDN);
    const long double right = mpfr_get_ld(truth, MPFR_RNDN);
    if (!std::isnormal(right)) continue;
    ASSERT_LE(std::abs(estimate(op, x) / right - 1), kEstimateError / 2) << ir::spelling_of(op) << " " << x;
  }
}

}  // namespace
}  // namespace plumbline::interp
