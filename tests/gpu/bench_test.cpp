#include "bench/measure.h"

#include "backend/in_process.h"
#include "cpu/backend.h"
#include "tests/gpu/examples.h"
#include "tests/gpu/stand_in.h"
#include "verify/judge/sample.h"
#include "verify/registry.h"

namespace plumbline::verify {
namespace {

using testing::Example;
using Bench = testing::WithStandIn;

bench::Measurement measure(const Example& example, const backend::Target& target, int repeats) {
  Judge judge(example.program, example.call);
  return bench::measure(target, example.program, example.call, judge, repeats);
}

/// `cpu`, but the fourth run in a process forgets to do anything.
class Flaky final : public backend::InProcessBackend {
 public:
  [[nodiscard]] std::string name() const override { return "flaky"; }
  [[nodiscard]] std::string summary() const override { return ""; }
  [[nodiscard]] std::string probe() const override { return ""; }
  [[nodiscard]] backend::Compiled compile(const ir::Program& program, const backend::Settings&,
                                          bool unit_stride) const override {
    return [run = cpu::compile(program, {}, unit_stride), count = 0](const ir::Frame& frame) mutable {
      if (++count != 4) run(frame);
    };
  }
};

TEST_F(Bench, TimesEachRepeatBesideACopy) {
  const Example example("kernels/seven_point.py");
  for (const char* backend : {"cpu", "cuda"}) {
    const bench::Measurement measured = measure(example, parse_target(backend), 3);
    EXPECT_EQ(status_of(measured.result.verdict), Status::Agreed) << measured.result.message;
    EXPECT_EQ(measured.bytes, 2 * 4 * 37 * 11 * 9);
    ASSERT_EQ(measured.seconds.size(), 3);
    ASSERT_EQ(measured.copy_seconds.size(), 3);
    EXPECT_GT(bench::median(measured.seconds), 0);
    EXPECT_GT(bench::median(measured.copy_seconds), 0);
  }
  EXPECT_CONTAINS(calls(), "cuMemcpyDtoD_v2");
}

TEST_F(Bench, GivesNoTimesIfAnyRepeatIsWrong) {
  const bench::Measurement measured =
      measure(Example("kernels/seven_point.py"), backend::make_target(std::make_shared<Flaky>(), {}), 9);
  EXPECT_EQ(measured.result.verdict, Verdict::Wrong);
  EXPECT_TRUE(measured.seconds.empty());
}

TEST_F(Bench, DoesNotTimeTheSimulator) {
  const bench::Measurement measured = measure(Example("kernels/seven_point.py"), parse_target("cuda-sim"), 1);
  EXPECT_EQ(measured.result.verdict, Verdict::Unsupported);
  EXPECT_TRUE(measured.seconds.empty());
}

TEST(Sample, JudgesItsColumnsAndTheHaloAlone) {
  const Example example("kernels/horizontal_diffusion.py");
  const interp::Columns sample = sample_columns(example.program, example.call, 100, 0);
  Judge judge(example.program, example.call, {}, sample);
  const Arrays right = interp::run_ieee(example.program, example.call);
  const auto verdict_with_fault_at = [&](std::int64_t i, std::int64_t j) {
    Arrays arrays = right;
    Array& out = arrays.begin()->second;
    const ir::Index3 origin = example.call.arguments[0].origin;
    out.as<double>()[((origin.i + i) * out.shape[1] + origin.j + j) * out.shape[2]] += 1;
    return judge.judge(arrays).verdict;
  };
  std::int64_t caught = 0;
  for (std::int64_t n = 0; n < 37 * 11; ++n) caught += verdict_with_fault_at(n % 37, n / 37) == Verdict::Wrong;
  EXPECT_EQ(caught, 100);
  for (const int corner : {0, 1, 2, 3}) {
    EXPECT_EQ(verdict_with_fault_at(corner % 2 == 0 ? 0 : 36, corner < 2 ? 0 : 10), Verdict::Wrong);
  }
  EXPECT_EQ(verdict_with_fault_at(-1, 5), Verdict::Wrong);

  const bench::Measurement measured = bench::measure(parse_target("cpu"), example.program, example.call, judge, 1);
  EXPECT_EQ(status_of(measured.result.verdict), Status::Agreed);
  EXPECT_EQ(measured.result.judgement->points, caught * 9);
}

TEST(Sample, IsTheWholeDomainIfThatIsSmallOrIsReducedOver) {
  EXPECT_TRUE(sample_columns(Example("kernels/seven_point.py").program, {{10, 10, 9}}, 100, 0).empty());
  EXPECT_TRUE(sample_columns(Example("cases/ext-reductions").program, {{100, 100, 9}}, 100, 0).empty());
}

TEST(Median, IsTheMiddleValueOrTheMeanOfTwo) {
  EXPECT_EQ(bench::median({9, 1, 2}), 2);
  EXPECT_EQ(bench::median({9, 1, 2, 4}), 3);
}

}  // namespace
}  // namespace plumbline::verify
