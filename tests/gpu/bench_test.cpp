#include "verify/bench.h"

#include "tests/gpu/examples.h"
#include "tests/gpu/stand_in.h"

namespace plumbline::verify {
namespace {

using testing::Example;
using Bench = testing::WithStandIn;

Measurement measure(const Example& example, const Target& target, int repeats) {
  Judge judge(example.program, example.call);
  return verify::measure(target, example.program, example.call, judge, repeats);
}

/// `cpu`, but the fourth run in a process forgets to do anything.
class Flaky final : public Backend {
 public:
  [[nodiscard]] std::string name() const override { return "flaky"; }
  [[nodiscard]] std::string summary() const override { return ""; }
  [[nodiscard]] std::string probe() const override { return ""; }
  [[nodiscard]] Compiled compile(const ir::Program& program, const opt::Settings&, bool unit_stride) const override {
    const Target cpu = parse_target("cpu");
    return [run = cpu.backend->compile(program, cpu.settings, unit_stride), count = 0](const ir::Frame& frame) mutable {
      if (++count != 4) run(frame);
    };
  }
};

TEST_F(Bench, TimesEachRepeatBesideACopy) {
  const Example example("kernels/seven_point.py");
  for (const char* backend : {"cpu", "cuda"}) {
    const Measurement measured = measure(example, parse_target(backend), 3);
    EXPECT_EQ(status_of(measured.result.verdict), Status::Agreed) << measured.result.message;
    EXPECT_EQ(measured.bytes, 2 * 4 * 37 * 11 * 9);
    ASSERT_EQ(measured.seconds.size(), 3);
    ASSERT_EQ(measured.copy_seconds.size(), 3);
    EXPECT_GT(median(measured.seconds), 0);
    EXPECT_GT(median(measured.copy_seconds), 0);
  }
  EXPECT_CONTAINS(calls(), "cuMemcpyDtoD_v2");
}

TEST_F(Bench, GivesNoTimesIfAnyRepeatIsWrong) {
  const Measurement measured =
      measure(Example("kernels/seven_point.py"), make_target(std::make_shared<Flaky>(), {}), 9);
  EXPECT_EQ(measured.result.verdict, Verdict::Wrong);
  EXPECT_TRUE(measured.seconds.empty());
}

TEST_F(Bench, DoesNotTimeTheSimulator) {
  const Measurement measured = measure(Example("kernels/seven_point.py"), parse_target("cuda-sim"), 1);
  EXPECT_EQ(measured.result.verdict, Verdict::Unsupported);
  EXPECT_TRUE(measured.seconds.empty());
}

TEST(Median, IsTheMiddleValueOrTheMeanOfTwo) {
  EXPECT_EQ(median({9, 1, 2}), 2);
  EXPECT_EQ(median({9, 1, 2, 4}), 3);
}

}  // namespace
}  // namespace plumbline::verify
