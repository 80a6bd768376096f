// Backends that misbehave in each way, and the verdicts that they get.
#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "backend/failure.h"
#include "backend/in_process.h"
#include "backend/worker.h"
#include "front/parse.h"
#include "report/result.h"
#include "tests/gpu/environment.h"
#include "verify/inputs.h"
#include "verify/registry.h"

namespace plumbline::verify {
namespace {

using testing::message_of;

constexpr const char* kDoubling = R"(
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import PARALLEL, Field, computation, interval

@gtscript.stencil(backend="numpy")
def doubling(q: Field[np.float64], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out = 2.0 * q[0, 1, 0]
)";
constexpr ir::FieldId kQ = 0, kOut = 1;

double& at(const ir::Frame& frame, ir::FieldId id, std::int64_t i, std::int64_t j, std::int64_t k) {
  const ir::View& view = frame.views[id];
  return reinterpret_cast<double*>(
      view.memory.data())[view.origin + i * view.strides.i + j * view.strides.j + k * view.strides.k];
}

/// Runs `kDoubling` correctly, and then misbehaves.
struct Faulty final : backend::InProcessBackend {
  std::string name() const override { return "faulty"; }
  std::string summary() const override { return ""; }
  std::string probe() const override { return while_compiling(), "here"; }

  backend::Compiled compile(const ir::Program&, const backend::Settings&, bool) const override {
    while_compiling();
    return [this](const ir::Frame& frame) {
      for (std::int64_t i = 0; i < frame.domain.i; ++i) {
        for (std::int64_t j = 0; j < frame.domain.j; ++j) {
          for (std::int64_t k = 0; k < frame.domain.k; ++k) at(frame, kOut, i, j, k) = 2 * at(frame, kQ, i, j + 1, k);
        }
      }
      after_running(frame);
    };
  }

  std::function<void()> while_compiling = [] {};
  backend::Compiled after_running = [](const ir::Frame&) {};
};

class Harness : public ::testing::Test {
 protected:
  std::vector<Result> results(const std::string& layout = "ifirst") {
    return Verifier(program, calls, {timeout}).verify(backend::make_target(backend, {{"layout", layout}}));
  }
  std::string report(const std::string& layout = "ifirst") { return report::render(results(layout).at(0)); }

  ir::Program program = front::parse_text(kDoubling).program;
  std::vector<ir::Call> calls{default_call(program, {ir::Index3{5, 3, 2}})};
  std::shared_ptr<Faulty> backend = std::make_shared<Faulty>();
  Seconds timeout = backend::kDefaultTimeout;
};

TEST_F(Harness, ACorrectBackendPassesInEachLayout) {
  calls.push_back(default_call(program, {ir::Index3{9, 1, 3}, ir::Origins{ir::Index3{3, 2, 1}}}));
  for (const backend::Layout layout : backend::kLayouts) {
    for (const Result& result : results(std::string(name_of(layout)))) EXPECT_EQ(result.verdict, Verdict::Identical);
  }
  EXPECT_CONTAINS(report(), "identical (30 points checked, 0 loose");
}

TEST_F(Harness, LayoutsHaveTheirStrides) {
  calls[0] = default_call(program, {ir::Index3{5, 3, 2}, ir::Origins{ir::Index3{1, 0, 0}}});  // Shape (6, 4, 2).
  EXPECT_EQ(backend::SharedFrame(program, calls[0], backend::Layout::KFirst).frame().views[kQ].strides,
            (ir::Index3{8, 2, 1}));
  EXPECT_EQ(backend::SharedFrame(program, calls[0], backend::Layout::Fortran).frame().views[kQ].strides,
            (ir::Index3{1, 6, 24}));
  const backend::SharedFrame padded(program, calls[0], backend::Layout::IFirst);
  EXPECT_EQ(padded.frame().views[kQ].strides, (ir::Index3{1, 32, 16}));
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&at(padded.frame(), kQ, 0, 1, 1)) % 64, 0U);
}

TEST_F(Harness, AWrongPointIsReportedInFull) {
  for (double& value : calls[0].arguments[kQ].array.as<double>()) value = 0.5;
  backend->after_running = [](const ir::Frame& frame) { at(frame, kOut, 4, 2, 1) = 1 + 0x1p-50; };
  const std::string text = report();
  for (const char* part : {"wrong (", "`out` is wrong at 1 point", "out(i=4, j=2, k=1)", "actual    1.0000000000000009",
                           "exact     1\n", "allowed   only 1\n", "off by    4 ulp"}) {
    EXPECT_CONTAINS(text, part);
  }
  EXPECT_CONTAINS(dump(report::to_json(results()[0])), R"("point":[4,2,1],"indices":[],"actual":1.0000000000000009)");
}

TEST_F(Harness, AChangedInputOrHaloIsWrong) {
  backend->after_running = [](const ir::Frame& frame) { at(frame, kQ, 1, 1, 1) += 1; };
  EXPECT_CONTAINS(report(), "`q` is wrong at 1 point");
  backend->after_running = [](const ir::Frame& frame) { at(frame, kOut, 0, 3, 0) = 0; };
  EXPECT_CONTAINS(report(), "no statement writes it");
}

TEST_F(Harness, AWriteOutsideAnArrayIsWrong) {
  backend->after_running = [](const ir::Frame& frame) { at(frame, kOut, -1, 0, 0) = 0; };
  EXPECT_EQ(results()[0].verdict, Verdict::Wrong);
  EXPECT_CONTAINS(report("fortran"), "1 element outside the array `out`, 1 before its start");
  EXPECT_CONTAINS(report("kfirst"), "8 before its start");
  backend->after_running = [](const ir::Frame& frame) { at(frame, kQ, 5, 0, 0) += 1; };
  EXPECT_CONTAINS(report("ifirst"), "outside the array `q`, in the padding");
  EXPECT_CONTAINS(report("kfirst"), "outside the array `q`, 1 past its end");
}

TEST_F(Harness, ACopyFromOneGuardZoneToAnotherShows) {
  backend->after_running = [](const ir::Frame& frame) { at(frame, kOut, 5, 0, 0) = at(frame, kQ, 5, 0, 0); };
  EXPECT_EQ(results()[0].verdict, Verdict::Wrong);
}

TEST_F(Harness, AWriteFarOutsideCrashes) {
  backend->after_running = [](const ir::Frame& frame) { at(frame, kOut, 10'000, 0, 0) = 0; };
  EXPECT_EQ(results()[0].verdict, Verdict::Crashed);
}

TEST_F(Harness, ACrashCostsOnlyItsOwnCall) {
  calls = {calls[0], default_call(program, {ir::Index3{7, 1, 1}}), calls[0]};
  backend->after_running = [](const ir::Frame& frame) {
    if (frame.domain.i == 7) std::fputs("last words\n", stderr), std::abort();
  };
  const std::vector<Result> all = results();
  ASSERT_EQ(all.size(), 3U);
  EXPECT_EQ(all[0].verdict, Verdict::Identical);
  EXPECT_EQ(all[1].verdict, Verdict::Crashed);
  EXPECT_CONTAINS(all[1].message, "signal 6");
  EXPECT_CONTAINS(all[1].message, "last words");
  EXPECT_EQ(all[2].verdict, Verdict::Identical);
}

TEST_F(Harness, LeavingEarlyIsNoPass) {
  backend->after_running = [](const ir::Frame&) { _exit(0); };
  EXPECT_CONTAINS(report(), "crashed: it exited early, with status 0");
}

TEST_F(Harness, AHangTimesOutHoweverMuchItPrints) {
  timeout = Seconds(0.2);
  backend->while_compiling = [] {
    while (true) std::puts("still here");
  };
  const Result result = results()[0];
  EXPECT_EQ(result.verdict, Verdict::TimedOut);
  EXPECT_CONTAINS(result.message, "while compiling, it was stopped after 0.2 s");
  EXPECT_LT(result.message.size(), 5000U);

  backend->while_compiling = [] {};
  backend->after_running = [](const ir::Frame&) { pause(); };
  EXPECT_EQ(results()[0].verdict, Verdict::TimedOut);
}

TEST_F(Harness, EachFailureHasItsVerdict) {
  backend->while_compiling = [] { throw backend::Refused("line 1\nline 2"); };
  EXPECT_EQ(report(), "refused: line 1\n  line 2\n");
  backend->while_compiling = [] { throw backend::Unsupported("no scans"); };
  EXPECT_EQ(report(), "unsupported: no scans\n");
  backend->while_compiling = [] { throw std::logic_error("a bug"); };
  EXPECT_EQ(results()[0].verdict, Verdict::Crashed);
  backend->while_compiling = [] { throw backend::Unavailable("no device"); };
  EXPECT_EQ(report(), "unavailable: no device\n");
  EXPECT_FALSE(backend->availability().available);
}

TEST(Worker, CarriesRepliesOfAnySize) {
  const std::vector<std::string> sent{"", std::string(1 << 20, '\0'), "end"};
  const backend::WorkerRun run = backend::run_in_worker(
      [&](const backend::Reply& reply) { std::for_each(sent.begin(), sent.end(), reply); }, backend::kDefaultTimeout);
  EXPECT_FALSE(run.failure);
  EXPECT_TRUE(run.replies == sent);
}

TEST(Worker, EndsEvenIfAProcessThatItForkedLivesOn) {
  const auto work = [](const backend::Reply&) {
    if (fork() == 0) pause();
    std::abort();
  };
  EXPECT_EQ(backend::run_in_worker(work, backend::kDefaultTimeout).failure.value().kind,
            backend::Failure::Kind::Crashed);
}

TEST(Target, StrictSwitchesFmaOff) {
  EXPECT_EQ(parse_target("cpu").settings.at("fma"), "on");
  EXPECT_EQ(parse_target("cpu", interp::Policy::Strict).settings.at("fma"), "off");
  EXPECT_THROW(static_cast<void>(parse_target("cpu,fma=on", interp::Policy::Strict)), InputError);
}

TEST(Target, OptionsAreCheckedAndOrdered) {
  const backend::Target target = parse_target("cpu, scan=outer,layout=kfirst");
  EXPECT_EQ(target.spec, "cpu,layout=kfirst,scan=outer");
  EXPECT_EQ(target.layout, backend::Layout::KFirst);
  const auto error = [](const char* spec) {
    return message_of<InputError>([&] { static_cast<void>(parse_target(spec)); });
  };
  EXPECT_CONTAINS(error("cpus"), "no backend `cpus`");
  EXPECT_CONTAINS(error("cpu,fuse"), "has no value");
  EXPECT_CONTAINS(error("cpu,fuse=on,fuse=off"), "twice");
  EXPECT_CONTAINS(error("cpu,layout=c"), "ifirst, kfirst, fortran");
}

}  // namespace
}  // namespace plumbline::verify
