// The verdict on what real physics does: fill values, cancellation, ties, chaos, and what the language leaves open.
#include <gtest/gtest.h>

#include "tests/interp/example.h"
#include "verify/diagnosis/exercise.h"
#include "verify/judge/judge.h"

namespace plumbline::verify {
namespace {

using interp::Policy;
using interp::testing::Example;

/// `body` starts on line 12.
Example parallel(const std::string& body, ir::Index3 domain = {3, 2, 4}) {
  return Example("\ndef s(x: F, y: F, mask: F32, out: F):\n    with computation(PARALLEL), interval(...):\n" + body,
                 domain);
}

Example sweep(const std::string& body, std::int64_t levels) {
  return Example("\ndef s(x: F, y: F, mask: F32, out: F):\n    with computation(FORWARD), interval(2, None):\n" + body,
                 {2, 2, levels});
}

/// `x` and `y` are 1, so that `tie` is 0 as written, and a little to either side on other backends. `body` starts on
/// line 13.
Example on_a_tie(const std::string& body) {
  Example example = parallel("        tie = x / 3.0 * 3.0 - x\n" + body);
  example.fill("x", 1), example.fill("y", 1);
  return example;
}

/// Judges the `ieee` result, with `out` changed at one point.
Judgement judge_with(const Example& example, const std::function<double(double)>& change, ir::Index3 point = {},
                     const Criteria& criteria = {}, const interp::Columns& sample = {}) {
  Arrays actual = interp::run_ieee(example.program, example.call);
  Example::set(actual.at("out"), example.index_of("out", point), change(example.at(actual, "out", point)));
  return Judge(example.program, example.call, {}, sample).judge(actual, criteria);
}

auto set_to(double value) {
  return [=](double) { return value; };
}
auto moved_by(double step) {
  return [=](double value) { return value + step; };
}

Verdict verdict_with(const Example& example, double value, const Criteria& criteria = {}) {
  return judge_with(example, set_to(value), {}, criteria).verdict;
}

/// Judges the `ieee` result of another form of the same stencil.
Verdict verdict_on_form(const std::string& written, const std::string& other, const Criteria& criteria) {
  const Example example = parallel("        out = " + written, {8, 8, 20}),
                port = parallel("        out = " + other, {8, 8, 20});
  return Judge(example.program, example.call).judge(interp::run_ieee(port.program, port.call), criteria).verdict;
}

const Criteria kRigorous{.standard = {.rigorous = true}};

TEST(Rule, AFillValueElsewhereHasNoSay) {
  Example example = sweep("        out = 1e20 if y > 9.0 else 1.2 * out[0, 0, -1] - 0.5 * out[0, 0, -2] + x", 120);
  example.set("y", {1, 1, 119}, 10);
  EXPECT_EQ(judge_with(example, set_to(0), {0, 0, 110}).verdict, Verdict::Wrong);
  EXPECT_EQ(judge_with(example, moved_by(1e-11), {0, 0, 110}).verdict, Verdict::Wrong);
  const Judgement right = judge_with(example, moved_by(1e-15), {0, 0, 110});
  EXPECT_EQ(right.verdict, Verdict::WithinBounds);
  EXPECT_EQ(right.loose + right.witnessed, 0);
  EXPECT_EQ(right.digits, 13);
}

TEST(Rule, NanOrAnInfinityNeverPassesForAFiniteValue) {
  for (const std::string value : {"sqrt(tie) * 0.0 + y", "y / (tie + 1e-320)", "max(y, sqrt(tie))"}) {
    Example example = on_a_tie("        out = " + value);
    example.fill("y", 1e-13);
    EXPECT_NE(status_of(verdict_with(example, interp::kNan)), Status::Agreed) << value;
    EXPECT_NE(status_of(verdict_with(example, interp::kInfinity)), Status::Agreed) << value;
  }
  EXPECT_EQ(verdict_with(on_a_tie("        out = sqrt(tie * tie) + y"), interp::kNan), Verdict::Wrong);
  Example overflowing = on_a_tie("        out = y * 1.7976931348623157e308 * (1.0 + tie)");
  EXPECT_EQ(verdict_with(overflowing, interp::kInfinity), Verdict::Undecided);
}

TEST(Rule, CancellationPassesOnlyAsFarAsWitnessesGo) {
  // The bounds forget that the three terms are one, and reach far further than any execution.
  const Example example = on_a_tie(R"(        big = (x / 3.0 + 1e6) - 1e6
        out = tie + 1e-3 * (2.0 * big - big - big))");
  const Judgement near = judge_with(example, set_to(4e-16));
  EXPECT_EQ(near.verdict, Verdict::WithinBounds);
  EXPECT_EQ(near.witnessed, 1);
  EXPECT_EQ(near.loose, near.points);
  EXPECT_EQ(verdict_with(example, 4e-16, kRigorous), Verdict::Undecided);
  EXPECT_EQ(verdict_with(example, 1e-11), Verdict::Wrong);

  const Judgement far = judge_with(example, set_to(4e-15));
  ASSERT_EQ(far.verdict, Verdict::Undecided);
  EXPECT_EQ(far.fields.at(0).worst.appeal.hearing.witnesses, interp::kUsualWitnesses);
  EXPECT_EQ(far.fields.at(0).worst.appeal.hearing.spread, 0x1p-52);
}

TEST(Rule, AChaoticRecurrenceIsUndecidedWhateverTheTypeOfAMask) {
  for (const std::string factor : {"y", "mask", "(int(y) / 1)"}) {
    Example example = sweep("        out = 4.0 * out[0, 0, -1] * (1.0 - out[0, 0, -1]) * " + factor, 38);
    example.fill("out", 0.3), example.fill("y", 1), example.fill("mask", 1);
    for (const double error : {1e-6, 1e-12}) {
      EXPECT_EQ(judge_with(example, moved_by(error), {0, 0, 37}).verdict, Verdict::Undecided) << factor;
    }
  }
}

TEST(Rule, AQuotientOfRoundingErrorsIsUndecided) {
  const Example example = on_a_tie("        out = (tie + 3e-16) / (x / 7.0 * 7.0 - x + 5e-16)");
  EXPECT_EQ(judge_with(example, moved_by(0.1)).verdict, Verdict::Undecided);
}

TEST(Rule, AValueMayMatchAWitnessThatJumpsButNotLieInTheGap) {
  const Example example = on_a_tie(R"(        harmless = 1.0 if tie != 0.0 else y
        out = y / 3.0 * harmless
        if tie > 0.0:
            out = y / 1.5)");
  const Judgement jumped = judge_with(example, set_to(1 / 1.5));
  EXPECT_EQ(jumped.verdict, Verdict::WithinBounds);
  EXPECT_EQ(jumped.jumped, 1);
  EXPECT_EQ(jumped.branch.value().line, 15);

  for (const double value : {0.5, 1 / 1.5 - 1e-13, 1 / 3.0 + 1e-13}) {
    const Judgement between = judge_with(example, set_to(value));
    ASSERT_EQ(between.verdict, Verdict::Undecided) << value;
    EXPECT_EQ(between.fields.at(0).branch.value().line, 15);
  }
}

TEST(Rule, TwoConditionsThatHoldAreTwoBranches) {
  const Example example =
      on_a_tie("        if tie >= 0.0:\n            out = 1.0\n        if tie > 0.0:\n            out = 2.0");
  EXPECT_EQ(verdict_with(example, 2), Verdict::WithinBounds);
}

TEST(Rule, AHarmonicMeanOfRoundingErrorsIsOfRoundingSize) {
  const Example example =
      on_a_tie("        a = tie + 3e-16\n        b = x / 7.0 * 7.0 - x + 5e-16\n        out = 2.0 * a * b / (a + b)");
  EXPECT_EQ(judge_with(example, moved_by(2e-17)).verdict, Verdict::WithinBounds);
}

TEST(Rule, ASmallJumpOpensNoGapEither) {
  const Example example = on_a_tie("        out = tie + (1e-11 if tie > 0.0 else 0.0)");
  EXPECT_EQ(verdict_with(example, 1e-11 + 0x1p-52), Verdict::WithinBounds);
  EXPECT_EQ(verdict_with(example, 5e-12), Verdict::Undecided);
}

TEST(Rule, AWholeNumberMayJumpToo) {
  const Example example = on_a_tie("        out = 10.0 * floor(1.0 + tie)");
  EXPECT_EQ(verdict_with(example, 0), Verdict::WithinBounds);
  EXPECT_EQ(verdict_with(example, 5), Verdict::Undecided);
}

TEST(Rule, PortPassesOtherAlgebraAndNoSlip) {
  const std::pair<std::string, std::string> forms[] = {{"x * 2.5e6 / 1004.7", "x * (2.5e6 / 1004.7)"},
                                                       {"(x - y) / 9.80665", "x / 9.80665 - y / 9.80665"},
                                                       {"x / (y + 0.1)", "x * (1.0 / (y + 0.1))"}};
  for (const auto& [written, other] : forms) {
    EXPECT_EQ(verdict_on_form(written, other, {}), Verdict::Wrong) << other;
    EXPECT_EQ(verdict_on_form(written, other, {{Policy::Port}}), Verdict::WithinBounds) << other;
    EXPECT_EQ(verdict_on_form(written, "(" + other + ") * 1.00000000001", {{Policy::Port}}), Verdict::Wrong) << other;
  }
  EXPECT_EQ(verdict_on_form("x * y", "x * y * (1.0 + 1e-14)", {{Policy::Port}}), Verdict::Wrong);
  EXPECT_EQ(verdict_on_form("x * y", "x * y * (1.0 + 1e-14)", {{.policy = Policy::Port, .port_ulps = 32}}),
            Verdict::WithinBounds);
}

TEST(Rule, PortFollowsARecurrenceEvenWhereItsIntervalsAreNotLoose) {
  const Example example = sweep("        out = 1.2 * out[0, 0, -1] - 0.5 * out[0, 0, -2] + x", 24);
  EXPECT_EQ(judge_with(example, moved_by(1e-12), {0, 0, 23}, {{Policy::Port}}).verdict, Verdict::Wrong);
  EXPECT_EQ(judge_with(example, moved_by(1e-14), {0, 0, 23}, {{Policy::Port}}).verdict, Verdict::WithinBounds);
}

TEST(Rule, PortLeavesAPointThatAnInfinityFeedsUndecided) {
  const Example example = on_a_tie("        out = y / 3.0 + 1.0 / (x / 0.0)");
  EXPECT_EQ(verdict_with(example, std::nextafter(1 / 3.0, 1)), Verdict::WithinBounds);
  EXPECT_EQ(verdict_with(example, std::nextafter(1 / 3.0, 1), {{Policy::Port}}), Verdict::Undecided);
  EXPECT_EQ(verdict_with(example, 7, {{Policy::Port}}), Verdict::Undecided);
}

TEST(Rule, ARemainderPassesWithEitherSignAndWithNoOtherValue) {
  for (const std::string seven : {"7.0 * x", "int(7.0 * x)"}) {
    const Example example = on_a_tie("        out = -" + seven + " % 3");
    EXPECT_EQ(verdict_with(example, 2), Verdict::Identical);
    EXPECT_EQ(verdict_with(example, -1, kRigorous), Verdict::WithinBounds);
    EXPECT_EQ(verdict_with(example, 1), Verdict::Wrong);
    EXPECT_EQ(verdict_with(example, -1, {{.choices = {interp::Remainder::Divisor}}}), Verdict::Wrong);
  }
  const Example two = on_a_tie("        out = -7.0 * x % 3.0 + -7.0 * y % 3.0");
  EXPECT_EQ(verdict_with(two, -2), Verdict::WithinBounds);
  EXPECT_EQ(verdict_with(two, 1), Verdict::Undecided) << "each may have a sign of its own";
}

TEST(Rule, AClampOfNanPassesAsEachKindOfMinAndMaxLeavesIt) {
  Example example = on_a_tie("        out = min(max(y, 0.0), 1.0)");
  example.set("y", {}, interp::kNan);
  EXPECT_EQ(verdict_with(example, 0, kRigorous), Verdict::WithinBounds);
  EXPECT_EQ(verdict_with(example, 0.5), Verdict::Undecided);
  EXPECT_EQ(verdict_with(example, 2), Verdict::Wrong);
}

TEST(Rule, ARunThatChecksNoNumberIsNoPass) {
  for (const std::string body : {"        if x < 0.0:\n            out = x", "        out = sqrt(-x)",
                                 "        out = exp(1000.0 * x + 1000.0)"}) {
    const Example example = parallel(body);
    Judge judge(example.program, example.call);
    EXPECT_TRUE(judge.judge(judge.ieee()).is_vacuous()) << body;
    EXPECT_EQ(judge.judge(judge.ieee(), {.standard = {.needs_a_number = false}}).verdict, Verdict::Identical);
    EXPECT_EQ(judge_with(example, set_to(-7)).verdict, Verdict::Wrong);
  }
}

TEST(Rule, ASampleStillChecksAllThatNoStatementCanWrite) {
  const Example example(R"(
def s(x: F, out: Vector):
    with computation(PARALLEL), interval(1, -1):
        with horizontal(region[I[0] + 1:, :]):
            out[0, 0, 0][0] = x
)",
                        {4, 4, 5});
  interp::Columns sample(4 * 4);
  sample.back() = true;
  for (const ir::Index3 point : {ir::Index3{1, 1, 0}, {1, 1, 4}, {0, 1, 2}, {-1, 1, 2}, {3, 3, 2}}) {
    EXPECT_EQ(judge_with(example, set_to(99), point, {}, sample).verdict, Verdict::Wrong);
  }
  EXPECT_EQ(judge_with(example, set_to(99), {1, 1, 1}, {}, sample).verdict, Verdict::Identical);

  Arrays actual = interp::run_ieee(example.program, example.call);
  Example::set(actual.at("out"), example.index_of("out", {1, 1, 1}) + 2, 99);
  EXPECT_EQ(Judge(example.program, example.call, {}, sample).judge(actual).verdict, Verdict::Wrong);
}

TEST(Rule, OnlyTheNamedOutputsAreJudged) {
  const Example example = parallel("        y = x + 1.0\n        out = x * 2.0");
  Judge judge(example.program, example.call);
  const Arrays only_y{{"y", judge.ieee().at("y")}};
  const Judgement judgement = judge.judge(only_y, {.standard = {.outputs = {"y"}}});
  EXPECT_EQ(judgement.verdict, Verdict::Identical);
  EXPECT_EQ(judgement.points, 24);
  EXPECT_EQ(judgement.not_judged, std::vector<std::string>{"out"});
  EXPECT_EQ(judge_with(example, set_to(9), {}, {.standard = {.outputs = {"out"}}}).verdict, Verdict::Wrong);
  EXPECT_THROW((void)judge.judge(only_y, {.standard = {.outputs = {"x"}}}), InputError);
}

TEST(Rule, SeveralVerdictsTakeTheWorst) {
  EXPECT_EQ(worse(Verdict::Identical, Verdict::WithinBounds), Verdict::WithinBounds);
  EXPECT_EQ(worse(Verdict::Undecided, Verdict::WithinBounds), Verdict::Undecided);
  EXPECT_EQ(worse(Verdict::Unavailable, Verdict::Undecided), Verdict::Undecided);
  EXPECT_EQ(worse(Verdict::Undecided, Verdict::Crashed), Verdict::Crashed);
  EXPECT_EQ(worse(Verdict::Wrong, Verdict::Crashed), Verdict::Wrong);
}

/// Each as its rule and its line.
std::vector<std::string> warnings_on(const std::string& body) {
  const Example example = parallel(body);
  std::vector<std::string> warnings;
  for (const Diagnostic& warning : exercise_of(Judge(example.program, example.call), {}, false).warnings) {
    warnings.push_back(warning.rule + " " + std::to_string(warning.pos.line));
  }
  return warnings;
}

TEST(Exercise, NamesOnlyWhatReachesAnOutput) {
  using Warnings = std::vector<std::string>;
  EXPECT_EQ(warnings_on("        t = log(x - 1.0)\n        out = t + y"), Warnings{"not-finite 12"});
  EXPECT_EQ(warnings_on("        out = log(x - 1.0) if x > 1.0 else y"), Warnings{});
  EXPECT_EQ(warnings_on("        out = x if x * x > -1.0 else 2.0 * x"), Warnings{"never-chosen 12"});
  EXPECT_EQ(warnings_on("        out = x if 1 > 0 else 2.0 * x"), Warnings{});
  EXPECT_EQ(warnings_on("        t = y\n        out = (x - 1.0) % 0.3"), Warnings{"remainder-sign 13"});
  EXPECT_EQ(warnings_on("        out = x if int(-9.0 * x) % 2 == 0 else y"), Warnings{});
}

}  // namespace
}  // namespace plumbline::verify
