// The two CUDA backends, from a program to a verdict.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gpu/device.h"
#include "tests/gpu/examples.h"
#include "tests/gpu/stand_in.h"
#include "verify/registry.h"

namespace plumbline::verify {
namespace {

using interp::Policy;
using testing::Example;
using testing::ScopedVariable;
using CudaBackend = testing::WithStandIn;

TEST(CudaSim, PassesEveryExampleInBothScanOrders) {
  const std::vector<std::string> names = testing::all_example_names();
  ASSERT_GE(names.size(), 24);
  for (const std::string& name : names) {
    SCOPED_TRACE(name);
    const Example example(name);
    example.expect_agreement("cuda-sim,scan=inner");
    example.expect_agreement("cuda-sim,scan=outer,block=4x2,layout=kfirst,seed=1");
  }
}

TEST(CudaSim, RunsWithoutTheToolkitAndSaysSo) {
  const ScopedVariable off("PLUMBLINE_NVRTC", "off");
  const backend::Availability availability = find_backend("cuda-sim")->availability();
  EXPECT_CONTAINS(availability.detail, "simulated on the CPU");
  EXPECT_CONTAINS(availability.detail, "without NVRTC");
  EXPECT_EQ(Example("kernels/seven_point.py").verify("cuda-sim", Policy::Strict).verdict, Verdict::Identical);
}

TEST(CudaBackends, AreHeldToCudasMathsLibraryAndFastMathToTheFastPolicy) {
  for (const std::string name : {"cuda", "cuda-sim"}) {
    EXPECT_EQ(parse_target(name).model,
              (interp::ErrorModel{Policy::Contract, interp::Libm::Cuda, {interp::Remainder::Divisor}}));
    EXPECT_EQ(parse_target(name + ",fast-math=on").model.policy, Policy::Fast);
    EXPECT_EQ(parse_target(name, Policy::Strict).settings.at("fma"), "off");
  }
}

TEST_F(CudaBackend, TheSimulatorReportsWhatNvrtcRefuses) {
  const ScopedVariable fail("STAND_IN_FAIL", "nvrtcCompileProgram 1 6");
  const Result result = Example("kernels/seven_point.py").verify("cuda-sim");
  EXPECT_EQ(result.verdict, Verdict::Refused);
  EXPECT_CONTAINS(result.message, "NVRTC 13.0 rejected");
}

TEST_F(CudaBackend, RunsProgramsWithoutStartingCudaInThisProcess) {
  EXPECT_CONTAINS(find_backend("cuda")->availability().detail, "(sm_90), driver for CUDA 13.0, NVRTC 13.0");
  for (const char* name : {"kernels/horizontal_diffusion.py", "kernels/implicit_column.py", "cases/ext-reductions"}) {
    Example(name).expect_agreement("cuda");
  }
  EXPECT_CONTAINS(calls(), "cuLaunchKernel");
  EXPECT_EQ(("\n" + calls()).find("\n" + std::to_string(getpid()) + " "), std::string::npos);
}

TEST_F(CudaBackend, GivesAVerdictOnEachFailureAndRunsTheNextProgram) {
  const Example example("kernels/seven_point.py");
  const auto expect = [&](const char* variable, const char* value, Verdict verdict, const std::string& message) {
    {
      const ScopedVariable trouble(variable, value);
      const Seconds timeout = verdict == Verdict::TimedOut ? Seconds(2) : backend::kDefaultTimeout;
      const Result result = example.verify("cuda", Policy::Contract, {.timeout = timeout});
      EXPECT_EQ(result.verdict, verdict);
      EXPECT_CONTAINS(result.message, message);
    }
    example.expect_agreement("cuda");
  };
  expect("STAND_IN_MEMORY", "1000", Verdict::Unavailable, "CUDA_ERROR_OUT_OF_MEMORY");
  expect("STAND_IN_FAIL", "cuCtxSynchronize 1 700", Verdict::Crashed, "CUDA_ERROR_ILLEGAL_ADDRESS");
  expect("STAND_IN_HANG", "1", Verdict::TimedOut, "2 s");
  expect("STAND_IN_FAIL", "cuInit 1 100", Verdict::Unavailable, "CUDA_ERROR_NO_DEVICE");
}

TEST_F(CudaBackend, IsUnavailableIfNvrtcCompilesNothing) {
  const ScopedVariable fail("STAND_IN_FAIL", "nvrtcCompileProgram 1 7");
  for (const char* name : {"cuda", "cuda-sim"}) {
    const backend::Availability availability = find_backend(name)->availability();
    EXPECT_FALSE(availability.available);
    EXPECT_CONTAINS(availability.detail, "error: from the stand-in");
  }
}

TEST_F(CudaBackend, QueuesForAnExclusiveDeviceForLongerThanItsTimeout) {
  const ScopedVariable exclusive("STAND_IN_EXCLUSIVE", folder.path / "owner"), own("TMPDIR", folder.path);
  const Example example("kernels/seven_point.py");
  example.expect_agreement("cuda");
  int held[2];
  ASSERT_EQ(pipe(held), 0);
  const pid_t other = fork();
  if (other == 0) {
    const gpu::Device device;
    _exit(write(held[1], "", 1) == 1 ? static_cast<int>(sleep(5)) : 1);
  }
  char signal = 0;
  ASSERT_EQ(read(held[0], &signal, 1), 1);
  EXPECT_EQ(status_of(example.verify("cuda", Policy::Contract, {.timeout = Seconds(3)}).verdict), Status::Agreed);
  waitpid(other, nullptr, 0);
}

TEST_F(CudaBackend, SaysThatAnotherProgramHoldsAnExclusiveDevice) {
  const ScopedVariable exclusive("STAND_IN_EXCLUSIVE", folder.path / "owner"), own("TMPDIR", folder.path);
  ASSERT_EQ(lockf(open((folder.path / "owner").c_str(), O_RDWR | O_CREAT, 0600), F_TLOCK, 0), 0);
  EXPECT_CONTAINS(find_backend("cuda")->availability().detail, "exclusive mode");
}

TEST(Gpu, PassesEveryExampleInBothScanOrders) {
  const backend::Availability gpu = find_backend("cuda")->availability();
  if (!gpu.available) GTEST_SKIP() << gpu.detail;
  for (const std::string& name : testing::all_example_names()) {
    SCOPED_TRACE(name);
    for (const char* backend : {"cuda,scan=inner", "cuda,scan=outer"}) Example(name).expect_agreement(backend);
  }
}

}  // namespace
}  // namespace plumbline::verify
