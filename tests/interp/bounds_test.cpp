// The bounds of whole programs, where conditions, loops and indices are in doubt.
#include <gtest/gtest.h>

#include "tests/interp/example.h"

namespace plumbline::interp {
namespace {

using testing::Example;

struct Range {
  double lo, hi;
  int flags;
};

/// `x` is 1. `tie` is 0 in exact arithmetic, and under `contract` a little to either side. `body` starts on line 13.
Example with_body(const std::string& body) {
  Example example(R"(
def s(x: F, v: Vector, out: F):
    with computation(FORWARD), interval(0, 1):
        tie = x / 3.0 * 3.0 - x
)" + body,
                  {1, 1, 3});
  example.fill("x", 1), example.fill("out", 9);
  example.fill("v", [n = 0]() mutable { return 10 * (n++ % 3 + 1); });
  return example;
}

Range bounds_of(const std::string& body, Policy policy = Policy::Contract, std::int64_t k = 0) {
  const Example example = with_body(body);
  const FieldBounds bounds = run_bounds(example.program, example.call, {policy}).at("out");
  const std::int64_t index = example.index_of("out", {0, 0, k});
  return {Example::get(bounds.lo, index), Example::get(bounds.hi, index), bounds.flags[index]};
}

void expect_range(const std::string& body, double lo, double hi, Policy policy = Policy::Contract, std::int64_t k = 0) {
  const Range range = bounds_of(body, policy, k);
  EXPECT_EQ(range.lo, lo) << body;
  EXPECT_EQ(range.hi, hi) << body;
}

void expect_anything(const std::string& body, Policy policy = Policy::Contract, std::int64_t k = 0) {
  EXPECT_TRUE(bounds_of(body, policy, k).flags & FieldBounds::kUndecided) << body;
}

TEST(Bounds, BothBranchesCountAndStartFromTheSameState) {
  const std::string branches = R"(
        t = 1.0
        if tie > 0.0:
            t += 1.0
            if tie < 0.0:
                t += 4.0
        else:
            t -= 3.0
        out = t)";
  expect_range(branches, -2, 6);
  expect_range(branches, -2, -2, Policy::Strict);
  expect_range("        if tie > 0.0:\n            out = 1.0", 1, 9);
  expect_range("        out = 1.0 if tie > 0.0 else 2.0", 1, 2);
  expect_range("        out = 1.0 if tie > 0.0 and x < 0.0 else 2.0", 2, 2);
}

TEST(Bounds, ALoopJoinsOnlyTheStatesInWhichItMayEnd) {
  expect_range("        out = 0.0\n        while out + tie < 5.0:\n            out += 1.0", 5, 6);
  expect_range("        out = 0.0\n        for n in range(0, int(tie + 4.0), 1):\n            out += n", 3, 6);
  expect_range("        out = 0.0\n        for n in range(int(tie + 4.0), 0, -2):\n            out += 1.0", 2, 2);
}

TEST(Bounds, WhatWouldStopOnlyBoundsUnboundsThePoint) {
  expect_anything("        while tie > 0.0:\n            out += 1.0");
  expect_anything("        if tie > 0.0:\n            while x > 0.0:\n                out += 1.0");
  expect_anything("        if tie <= 0.0:\n            t = 1.0\n        out = t");
  expect_anything("        out = v[0, 0, 0][3 if tie > 0.0 else 2]");
  expect_anything("        out[0, 0, -1 if tie > 0.0 else 0] = 1.0", Policy::Contract, 2);
  expect_anything("        out = 5 % (0 if tie > 0.0 else 1)");
  expect_anything("        out = int32(2147483647) + int32(tie > 0.0)");
  expect_range("        while tie > 0.0:\n            t = 1.0\n        out = 2.0", 2, 2);
}

TEST(Bounds, ADoubtfulIndexNamesEachElementThatItMay) {
  expect_range("        out = v[0, 0, 0][1 if tie > 0.0 else 2]", 20, 30);
  const std::string write = "        out[0, 0, 1 if tie > 0.0 else 0] = 1.0";
  expect_range(write, 1, 9, Policy::Contract, 0);
  expect_range(write, 1, 9, Policy::Contract, 1);
  EXPECT_EQ(bounds_of(write, Policy::Contract, 2).flags, 0);
}

TEST(Bounds, WhatIsUnspecifiedIsAllowedEitherWay) {
  const Range with_nan = bounds_of("        out = min(sqrt(-x), x)", Policy::Strict);
  EXPECT_TRUE(with_nan.lo == 1 && with_nan.hi == 1 && (with_nan.flags & FieldBounds::kMayBeNan));
  const Range zeros = bounds_of("        out = max(x * 0.0, -x * 0.0)", Policy::Strict);
  EXPECT_TRUE(zeros.lo == 0 && std::signbit(zeros.lo) && zeros.hi == 0 && !std::signbit(zeros.hi));
}

TEST(Bounds, OnlyASumThatMayBeFusedMayGiveEitherZero) {
  const auto either_zero = [](const std::string& value, Policy policy) {
    const Range range = bounds_of("        out = " + value, policy);
    return std::signbit(range.lo) != std::signbit(range.hi);
  };
  EXPECT_TRUE(either_zero("-(x * x - x)", Policy::Contract));
  EXPECT_TRUE(either_zero("(x * x - x) / -(x + x)", Policy::Contract));
  EXPECT_FALSE(either_zero("-(x * x - x)", Policy::Strict));
  EXPECT_FALSE(either_zero("-(x - x)", Policy::Contract));
}

TEST(Bounds, ARemainderMayHaveEitherSignUnlessTheBackendHasChosen) {
  for (const std::string seven : {"(7.0 * x)", "int(7.0 * x)"}) {
    const auto range_for = [&](const std::string& value, Remainder remainder) {
      const Example example = with_body("        out = " + value);
      const FieldBounds bounds = run_bounds(example.program, example.call, {.choices = {remainder}}).at("out");
      const std::int64_t index = example.index_of("out", {});
      return std::pair{Example::get(bounds.lo, index), Example::get(bounds.hi, index)};
    };
    EXPECT_EQ(range_for("-" + seven + " % 3", Remainder::Either), std::pair(-1.0, 2.0));
    EXPECT_EQ(range_for("-" + seven + " % 3", Remainder::Divisor), std::pair(2.0, 2.0));
    EXPECT_EQ(range_for("-" + seven + " % 3", Remainder::Dividend), std::pair(-1.0, -1.0));
    EXPECT_EQ(range_for(seven + " % -3", Remainder::Dividend), std::pair(1.0, 1.0));
    EXPECT_EQ(range_for("-" + seven + " % -3", Remainder::Either), std::pair(-1.0, -1.0));
  }
}

// The identity of values. `t` is a sum that rounds, and `p` a product that does.

const std::string kRounded = "        t = x / 3.0 + x\n        p = x / 3.0 * 0.7\n";

bool has_width(const std::string& body, Policy policy = Policy::Contract) {
  const Range range = bounds_of(kRounded + body, policy);
  return range.lo < range.hi;
}

TEST(Identity, OneStoredValueDividesAndComparesExactly) {
  expect_range(kRounded + "        out = t / t", 1, 1);
  expect_range(kRounded + "        out = t - t", 0, 0);
  expect_range(kRounded + "        copy = p\n        out = p / copy", 1, 1);
  expect_range(kRounded + "        out = p / max(0.01, p)", 1, 1);
  expect_range(kRounded + "        out = min(t, 9.0) / t", 1, 1);
  expect_range(kRounded + "        out = 1.0 if t < t or t != t else 2.0", 2, 2);
  EXPECT_EQ(bounds_of("        out = sqrt(tie * tie)").flags & FieldBounds::kMayBeNan, 0);
  EXPECT_NE(bounds_of("        out = tie / tie").flags & FieldBounds::kMayBeNan, 0);
}

TEST(Identity, IsNotAssumedWhereABackendMayBreakIt) {
  EXPECT_TRUE(has_width("        out = p - p")) << "an FMA takes one of them unrounded";
  EXPECT_TRUE(has_width("        again = x / 3.0 + x\n        out = t / again")) << "two stores may round differently";
  EXPECT_TRUE(has_width("        again = x / 3.0 + x\n        out = t / max(t, again)")) << "either may be the greater";
  EXPECT_TRUE(has_width("        out = t / t", Policy::Port)) << "a reciprocal rounds";
  EXPECT_TRUE(
      has_width("        other = t\n        if tie > 0.0:\n            other = t + 1e-9\n        out = t / other"));
  EXPECT_TRUE(has_width("        other = t + 1e-9 if tie > 0.0 else t\n        out = t / other"));
  EXPECT_TRUE(has_width("        other = t if tie > 0.0 else t + 1e-9\n        out = t / other"));
  EXPECT_TRUE(has_width("        out = t / (t if tie > 0.0 else t + 1e-9)"));
  EXPECT_TRUE(has_width("        out = t / (t + 1e-9 if tie > 0.0 else t)"));
  expect_range(kRounded + "        out = 1.0 if -t < t else 2.0", 1, 1);
  expect_range(kRounded + "        other = -t\n        out = 1.0 if other < t else 2.0", 1, 1);
  EXPECT_TRUE(has_width("        other = float64(float32(t))\n        out = t / other"));

  Example example(R"(
def s(x: F, out: F):
    with computation(PARALLEL), interval(...):
        t = x / 3.0 + x
        shifted = t[1, 0, 0]
        out = t / shifted[-1, 0, 0]
)");
  example.fill("x", 1);
  const FieldBounds bounds = run_bounds(example.program, example.call, {}).at("out");
  EXPECT_LT(Example::get(bounds.lo, example.index_of("out", {})), 1) << "a tile may compute its neighbour's value anew";
}

TEST(Identity, OfAValueThatMayBeFusedPassesToAnotherStoreOnlyIfItCannotBeComputedAnew) {
  EXPECT_TRUE(has_width("        greater = max(t, p)\n        out = greater - t"));
  EXPECT_TRUE(has_width("        e = exp(x)\n        copy = e\n        out = copy / e"));
  EXPECT_FALSE(has_width("        t += p\n        greater = max(t, p)\n        out = greater - t"));
}

TEST(Bounds, ContractLetsAnAdditionSeeAProductBeforeItWasNarrowed) {
  const double unrounded = 0.1 - 0.1F;
  for (const std::string product : {"float32(0.1 * x)", "float32(0.1 * x) * float32(1.0)"}) {
    const std::string body = "        out = " + product + " - float32(0.1)";
    EXPECT_LE(bounds_of(body).lo, unrounded);
    EXPECT_GE(bounds_of(body).lo, 8 * unrounded);
    expect_range(body, 0, 0, Policy::Strict);
  }
  expect_range("        out = float32(0.1 * x)", 0.1F, 0.1F);
  expect_range("        out = float32(x - 0.9) - float32(0.1)", 0, 0);
}

TEST(Port, MovesOperandsAndResultsButNotCopiesZerosOrWholeExponents) {
  const double ulp = 0x1p-52 * kDefaultPortUlps;
  const Range difference = bounds_of("        out = x - 1.0", Policy::Port);
  EXPECT_NEAR(difference.lo, -2 * ulp, ulp / 2);
  EXPECT_NEAR(difference.hi, 2 * ulp, ulp / 2);
  EXPECT_NEAR(bounds_of("        out = x * x", Policy::Port).hi, 1 + 3 * ulp, 2 * ulp);
  EXPECT_GE(bounds_of("        out = x * x", Policy::Port).hi, 1 + 3 * ulp);
  expect_range("        out = 2.0 if x == 1.0 else 3.0", 2, 2, Policy::Port);
  expect_range("        out = max(x, 0.5)", 1, 1, Policy::Port);
  expect_range("        out = 0.0 * x", 0, 0, Policy::Port);
  EXPECT_EQ(bounds_of("        out = (-2.0 * x) ** 3.0", Policy::Port).flags & FieldBounds::kMayBeNan, 0);
}

TEST(Port, FlushesSubnormalsAndPromisesNothingOfInfinities) {
  EXPECT_EQ(bounds_of("        out = 1e-300 * x * 1e-10", Policy::Port).lo, 0);
  EXPECT_GT(bounds_of("        out = 1e-300 * x * 1e-10").lo, 0);
  expect_anything("        out = 1.0 / (x / 0.0)", Policy::Port);
  expect_anything("        out = min(x / 0.0, 2.0)", Policy::Port);
}

TEST(Bounds, FastDecidesOnlyWhatIsExactInEveryOrder) {
  expect_range("        out = (x + 0.5) * 3.0 / 4.0 - floor(x / 2.0)", 1.125, 1.125, Policy::Fast);
  expect_range("        out = 2.0 if x * 3.0 > 2.5 else 1.0", 2, 2, Policy::Fast);
  // Each operation is exact as written, but not once it is rearranged or approximated.
  for (const char* value : {"(x * 1e30 - 1e30) + x", "x * 3.0 / 3.0", "sqrt(x)", "x * 5e-324", "x ** 2"}) {
    expect_anything(std::string("        out = ") + value, Policy::Fast);
  }
}

TEST(Bounds, ASumHasWidthOnlyIfSomeOrderRounds) {
  Example example(R"(
def s(q: F, total: Number):
    with computation(PARALLEL), interval(...):
        total = reduce_sum(q, over=IJK)
)",
                  {3, 1, 1});
  const auto bounds_for = [&](double large, Policy policy) {
    example.set("q", {0, 0, 0}, large), example.set("q", {1, 0, 0}, -large), example.set("q", {2, 0, 0}, 1);
    const FieldBounds bounds = run_bounds(example.program, example.call, {policy}).at("total");
    return std::pair{Example::get(bounds.lo, 0), Example::get(bounds.hi, 0)};
  };
  for (const Policy policy : kPolicies) {
    EXPECT_EQ(bounds_for(0x1p50, policy) == std::pair(1.0, 1.0), policy != Policy::Port);
    EXPECT_LE(bounds_for(0x1p60, policy).first, 0);
  }
}

TEST(Bounds, ASumReachesAsFarAsItsWorstOrder) {
  // Each small term is lost if it is added to the large one, and none is if they come first.
  constexpr int kSmallTerms = 64;
  Example example(R"(
def s(q: F, total: Number):
    with computation(PARALLEL), interval(...):
        total = reduce_sum(q, over=IJK)
)",
                  {kSmallTerms + 1, 1, 1});
  example.fill("q", 0x1p-53), example.set("q", {0, 0, 0}, 1);
  for (const Policy policy : {Policy::Strict, Policy::Contract}) {
    const FieldBounds bounds = run_bounds(example.program, example.call, {policy}).at("total");
    EXPECT_LE(Example::get(bounds.lo, 0), 1);
    EXPECT_GE(Example::get(bounds.hi, 0), 1 + kSmallTerms * 0x1p-53);
  }
}

TEST(Bounds, TheSecondPassHoldsARecurrenceWhoseErrorsAllGoOneWay) {
  constexpr std::int64_t kLevels = 60;
  Example example(R"(
def s(x: F, out: F):
    with computation(FORWARD), interval(1, None):
        out = out[0, 0, -1] + x
)",
                  {1, 1, kLevels});
  example.fill("x", 0.001), example.fill("out", 1);
  for (const Policy policy : {Policy::Contract, Policy::Port}) {
    const auto raised = [&](double x) { return policy == Policy::Port ? x + kDefaultPortUlps * 0x1p-52 : x; };
    double highest = 1;
    for (std::int64_t k = 1; k < kLevels; ++k) {
      const double before = raised(highest), sum = before + 0.001;
      highest = raised(sum - before < 0.001 ? std::nextafter(sum, 2) : sum);
    }
    Bounds bounds = run_bounds(example.program, example.call, {policy});
    tighten_bounds(example.program, example.call, {policy}, {}, {}, bounds);
    EXPECT_GE(Example::get(bounds.at("out").hi, example.index_of("out", {0, 0, kLevels - 1})), highest);
  }
}

TEST(Bounds, Float32IsNotedWhereTheWidthIsOwedToIt) {
  const auto is_noted = [](const std::string& value) {
    return (bounds_of("        out = " + value).flags & FieldBounds::kFloat32) != 0;
  };
  EXPECT_TRUE(is_noted("int(x) / 3"));
  EXPECT_TRUE(is_noted("x + float32(x) / 3"));
  EXPECT_FALSE(is_noted("x / 3.0 * float32(x)"));
  EXPECT_FALSE(is_noted("float32(x) * x / 3.0"));
  EXPECT_FALSE(is_noted("x / 3.0 * (int(x) / 2)"));
  EXPECT_FALSE(is_noted("x / 3.0 + 1e-20 * (int(x) / 3)"));
  EXPECT_FALSE(is_noted("max(x / 3.0, int(x) / 7)"));
}

TEST(Bounds, TheStatementThatWidenedThemIsFoundWithItsCause) {
  const auto found_for = [](const std::string& body, Policy policy = Policy::Contract) {
    const Example example = with_body(body);
    const auto found =
        find_widening(example.program, example.call, {policy}, {example.id_of("out"), example.index_of("out", {})});
    return found ? std::to_string(found->pos.line) + " " + std::string(name_of(found->cause)) : "";
  };
  EXPECT_EQ(found_for("        a = x / 3.0\n        b = (a + 1e12) - 1e12\n        out = b * 3.0 + a"),
            "14 cancellation");
  EXPECT_EQ(found_for("        a = 1.0\n        if tie > 0.0:\n            a = 2.0\n        out = a / 3.0"),
            "14 branch");
  EXPECT_EQ(found_for("        a = 1.0\n        while tie > 0.0:\n            a += 1.0\n        out = a"), "14 loop");
  EXPECT_EQ(found_for("        a = x / 3.0 * 1e9\n        out = sin(a) + 2.0"), "14 amplification");
  EXPECT_EQ(found_for("        out = floor(x / 3.0 * 3.0) + 1.0"), "13 whole-number");
  EXPECT_EQ(found_for("        out = v[0, 0, 0][3 if tie > 0.0 else 2]"), "13 index");
  EXPECT_EQ(found_for("        out = x / tie"), "13 not-finite");
  EXPECT_EQ(found_for("        out = -x % 3.0"), "13 open-choice");
  EXPECT_EQ(found_for("        out = x / 3.0", Policy::Fast), "13 fast-policy");
  EXPECT_EQ(found_for("        if tie <= 0.0:\n            t = 1.0\n        out = t"), "13 unwritten-read");
  EXPECT_EQ(found_for("        out = x * 2.0"), "");
}

}  // namespace
}  // namespace plumbline::interp
