#include "verify/judge/judge.h"

#include <gtest/gtest.h>

#include "tests/interp/example.h"
#include "verify/inputs.h"

namespace plumbline::verify {
namespace {

using interp::testing::Example;

// The kernels, on the default inputs.

ir::Program parse_kernel(const std::string& name, bool in_float32 = false) {
  std::string text = front::read_source(PLUMBLINE_SOURCE_DIR "/examples/kernels/" + name + ".py")->text;
  if (in_float32) {
    for (std::size_t at = 0; (at = text.find("float64")) != std::string::npos;) text.replace(at, 7, "float32");
    text.insert(text.find("backend="), "literal_float_precision=32, ");
  }
  return front::parse_text(text).program;
}

Array converted(const Array& array, Type type) {
  Array result = Array::zeros(type, array.shape);
  for (std::int64_t index = 0; index < array.size(); ++index) Example::set(result, index, Example::get(array, index));
  return result;
}

class Kernel : public testing::TestWithParam<std::string> {
 protected:
  const ir::Program program = parse_kernel(GetParam());
  const ir::Call call = default_call(program);
  Judge judge{program, call};

  const std::string output = judge.ieee().begin()->first;
  const ir::FieldId id = std::find_if(program.fields.begin(), program.fields.end(),
                                      [&](const ir::Field& field) { return field.name == output; }) -
                         program.fields.begin();
  const bool single = program.fields[id].type == Type::Float32;
};

TEST_P(Kernel, HasNarrowBoundsThatHoldTheExactValues) {
  const Judgement judgement = judge.judge(judge.ieee());
  EXPECT_EQ(judgement.verdict, Verdict::Identical);
  EXPECT_GE(judgement.points, 17 * 13 * 78);
  // A pressure difference is nearly zero at a few points.
  EXPECT_EQ(judgement.loose, GetParam() == "hydrostatic_pressure" ? 3 : 0);

  const ir::Call few_columns = default_call(program, {ir::Index3{4, 3, 80}});
  EXPECT_EQ(Judge(program, few_columns).judge(interp::run_exact(program, few_columns).outputs).verdict,
            Verdict::WithinBounds);
}

TEST_P(Kernel, IsWrongWithOnePointSlightlyOff) {
  const interp::Shape shape = interp::Binding(program, call).shapes[id];
  const Array& right = judge.ieee().at(output);
  double size = 0;
  for (std::int64_t index = 0; index < right.size(); ++index)
    size = std::max(size, std::abs(Example::get(right, index)));

  for (const ir::Index3 point : {ir::Index3{0, 0, 1}, {9, 4, 40}, {16, 12, 78}}) {
    Arrays actual = judge.ieee();
    const std::int64_t index = shape.index_of(point);
    Example::set(actual.at(output), index, Example::get(right, index) + size * (single ? 1e-4 : 1e-11));
    const Judgement judgement = judge.judge(actual);
    ASSERT_EQ(judgement.verdict, Verdict::Wrong);
    EXPECT_EQ(judgement.fields.at(0).count, 1);
    EXPECT_EQ(judgement.fields.at(0).worst.location.position, ir::on_axes(ir::kIJK, point));
  }
}

TEST_P(Kernel, IsWrongIfComputedInFloat32) {
  const ir::Program narrow = single ? program : parse_kernel(GetParam(), true);
  ir::Call narrow_call = call;
  for (ir::Argument& argument : narrow_call.arguments) argument.array = converted(argument.array, Type::Float32);
  // Both start from inputs that float32 holds, so only the arithmetic differs.
  ir::Call wide_call = narrow_call;
  for (ir::Argument& argument : wide_call.arguments)
    argument.array = converted(argument.array, program.fields[id].type);

  Arrays actual = interp::run_ieee(narrow, narrow_call);
  for (auto& [name, array] : actual) array = converted(array, program.fields[id].type);
  EXPECT_EQ(Judge(program, wide_call).judge(actual).verdict, single ? Verdict::Identical : Verdict::Wrong);
}

INSTANTIATE_TEST_SUITE_P(Judge, Kernel,
                         testing::Values("aerosol_modes", "horizontal_diffusion", "hydrostatic_pressure",
                                         "implicit_column", "saturation_newton", "seven_point"),
                         [](const auto& info) { return info.param; });

// Verdicts and reports.

Example thirds() {
  Example example(R"(
def s(q: F, out: F):
    with computation(PARALLEL), interval(...):
        out = q / 3.0
)",
                  {6, 5, 4});
  example.fill("q", 1);
  return example;
}

/// Judges the `ieee` result with `out` set to `value` wherever `changes` says.
Judgement judge_changed(const Example& example, double value, const std::function<bool(ir::Index3)>& changes,
                        const Criteria& criteria = {}) {
  Judge judge(example.program, example.call);
  Arrays actual = judge.ieee();
  const ir::Index3 domain = example.call.domain;
  for (std::int64_t i = -Example::kHalo; i < domain.i + Example::kHalo; ++i) {
    for (std::int64_t n = 0; n < domain.j * domain.k; ++n) {
      const ir::Index3 point{i, n / domain.k, n % domain.k};
      if (changes(point)) Example::set(actual.at("out"), example.index_of("out", point), value);
    }
  }
  return judge.judge(actual, criteria);
}

Judgement judge_with(const Example& example, double value, ir::Index3 point = {}, const Criteria& criteria = {}) {
  return judge_changed(
      example, value, [&](ir::Index3 at) { return at == point; }, criteria);
}

TEST(Judge, TheVerdictDependsOnThePolicy) {
  const double above = std::nextafter(1.0 / 3, 1), below = std::nextafter(1.0 / 3, 0);
  EXPECT_EQ(judge_with(thirds(), above).verdict, Verdict::WithinBounds);
  EXPECT_EQ(judge_with(thirds(), below).verdict, Verdict::Wrong);
  EXPECT_EQ(judge_with(thirds(), above, {}, {{interp::Policy::Strict}}).verdict, Verdict::Wrong);
  EXPECT_EQ(judge_with(thirds(), below, {}, {{interp::Policy::Fast}}).verdict, Verdict::Undecided);
  EXPECT_EQ(judge_with(thirds(), above, {}, {{}, {1e-17}}).witnessed, 1);
  EXPECT_EQ(judge_with(thirds(), above, {}, {{}, {.max_width = 1e-17, .rigorous = true}}).verdict, Verdict::Undecided);
  EXPECT_EQ(judge_with(thirds(), interp::kNan).verdict, Verdict::Wrong);
}

TEST(Judge, AFailureSaysWhatWasAllowed) {
  const FieldReport report = judge_with(thirds(), 1.0 / 3 + 0x1p-51, {4, 2, 1}).fields.at(0);
  EXPECT_EQ(report.name, "out");
  EXPECT_EQ(report.where, "at one point, i = 4, j = 2, k = 1");
  EXPECT_EQ(report.worst.actual, Number(1.0 / 3 + 0x1p-51));
  EXPECT_EQ(report.worst.exact, Number(1.0 / 3));
  EXPECT_EQ(report.worst.lo, Number(1.0 / 3));
  EXPECT_EQ(report.worst.hi, Number(1.0 / 3 + 0x1p-54));
  EXPECT_EQ(report.worst.ulps, 8);
}

TEST(Judge, AnyNanMatchesAndOnlyStrictJudgesAZerosSign) {
  Example example = thirds();
  example.set("q", {}, interp::kNan);
  EXPECT_EQ(judge_with(example, -interp::kNan).verdict, Verdict::Identical);
  EXPECT_EQ(judge_with(example, 1).verdict, Verdict::Wrong);
  example.fill("q", 0.0);
  for (const interp::Policy policy : interp::kPolicies) {
    EXPECT_EQ(judge_with(example, -0.0, {}, {{policy}}).verdict,
              policy == interp::Policy::Strict ? Verdict::Wrong : Verdict::WithinBounds);
  }
}

TEST(Judge, HalosAndInputsMustKeepTheirBits) {
  Example example = thirds();
  example.fill("out", 0.0);
  const FieldReport halo = judge_with(example, -0.0, {-1, 0, 0}).fields.at(0);
  EXPECT_EQ(halo.pattern, "halo");
  EXPECT_TRUE(halo.worst.untouchable);

  Judge judge(example.program, example.call);
  Arrays actual = judge.ieee();
  actual["q"] = example.input("q");
  EXPECT_EQ(judge.judge(actual).verdict, Verdict::Identical);
  Example::set(actual.at("q"), example.index_of("q", {1, 1, 1}), 2);
  EXPECT_EQ(judge.judge(actual).fields.at(0).name, "q");
}

TEST(Judge, NamesWhereTheWrongPointsLie) {
  const auto pattern_of = [](const std::function<bool(ir::Index3)>& changes) {
    const auto inside = [&](ir::Index3 at) { return at.i >= 0 && at.i < 6 && changes(at); };
    return judge_changed(thirds(), 7, inside).fields.at(0).pattern;
  };
  EXPECT_EQ(pattern_of([](ir::Index3) { return true; }), "everywhere");
  EXPECT_EQ(pattern_of([](ir::Index3 at) { return at.k == 2; }), "one-level");
  EXPECT_EQ(pattern_of([](ir::Index3 at) { return at.i == 5; }), "one-face");
  EXPECT_EQ(pattern_of([](ir::Index3 at) { return at.i == 2 && at.j == 3; }), "one-column");
  EXPECT_EQ(pattern_of([](ir::Index3 at) { return at.i == 0 || at.j == 4; }), "boundary");
  EXPECT_EQ(pattern_of([](ir::Index3 at) { return at == ir::Index3{} || at == ir::Index3{5, 2, 3}; }), "scattered");
  EXPECT_EQ(pattern_of([](ir::Index3 at) { return at.i >= 4; }), "block");
  EXPECT_EQ(pattern_of([](ir::Index3 at) { return (at.i + at.j + at.k) % 3 == 0; }), "scattered");
}

TEST(Judge, LooseBoundsNeverPassADifferentResult) {
  Example recurrence(R"(
def s(q: F, out: F):
    with computation(FORWARD), interval(3, -1):
        below = out[0, 0, -1]
        out = 3.9 * below * (1.0 - below)
)",
                     {2, 2, 60});
  recurrence.fill("out", 0.3);
  recurrence.set("out", {-1, 0, 0}, 1e30);

  const ir::Index3 point{1, 1, 58};
  const double right = recurrence.at(interp::run_ieee(recurrence.program, recurrence.call), "out", point);
  const Judgement judgement = judge_with(recurrence, std::nextafter(right, 9), point);
  EXPECT_EQ(judgement.verdict, Verdict::Undecided);
  EXPECT_GT(judgement.loose, 0);
  EXPECT_EQ(judgement.fields.at(0).widened_by.value().pos.line, 13);
  EXPECT_EQ(judge_with(recurrence, right, point).verdict, Verdict::Identical);
  EXPECT_EQ(judge_with(recurrence, 1e6, point).verdict, Verdict::Wrong);
}

TEST(Judge, ALoopThatIntervalsCannotLeaveIsUndecided) {
  Example example(R"(
def s(q: F, out: F):
    with computation(PARALLEL), interval(...):
        out = q
        while q / 3.0 * 3.0 > q:
            out += 1.0
)");
  example.fill("q", 1);
  const Judgement judgement = judge_with(example, 2);
  EXPECT_EQ(judgement.verdict, Verdict::Undecided);
  EXPECT_EQ(judgement.widest, interp::kInfinity);
  EXPECT_EQ(judgement.fields.at(0).widened_by.value().pos.line, 13);
  EXPECT_EQ(judgement.fields.at(0).widened_by.value().cause, interp::Cause::Loop);
}

TEST(Judge, AMissingMistypedOrMisshapenResultIsBadInput) {
  const Example example = thirds();
  Judge judge(example.program, example.call);
  const Array& right = judge.ieee().at("out");
  EXPECT_THROW((void)judge.judge({}), InputError);
  EXPECT_THROW((void)judge.judge({{"out", converted(right, Type::Float32)}}), InputError);
  EXPECT_THROW((void)judge.judge({{"out", Array::zeros(right.type, {6, 5, 4})}}), InputError);
}

}  // namespace
}  // namespace plumbline::verify
