// The host code, against the stand-in driver.
#include "gpu/device.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>
#include <sstream>

#include "backend/failure.h"
#include "tests/gpu/jobs.h"
#include "tests/gpu/stand_in.h"

namespace plumbline::gpu {
namespace {

using testing::Arrays;
using testing::kernel;
using testing::message_of;
using testing::ScopedVariable;
using HostCode = testing::WithStandIn;

const Module doubling = kernel("if (i < n) out[i] = 2 * in[i];");

std::vector<double> run(const Module& module, const RunOptions& options = {}) {
  Arrays arrays(100);
  Device().load(module).run(arrays.job({2}, {64}), options);
  return arrays.out;
}

TEST_F(HostCode, CopiesInLaunchesInOrderAndCopiesBack) {
  Arrays arrays(100);
  Job job = arrays.job({1, 2, 3}, {4, 5, 6});
  job.buffers.push_back({"empty", 0});
  job.launches.push_back(job.launches[0]);
  job.launches[1].arguments = {Pointer{0, 8}, Pointer{2, -800}, Pointer{3}, std::int64_t{-1} << 40};
  const Module module = kernel(R"(
    if (t + threadIdx.y + threadIdx.z + blockIdx.y + blockIdx.z != 0) return;
    if (n > 0) scratch[0] = in[99] + gridDim.y * 1e3 + gridDim.z * 1e4 + blockDim.x * 1e5 + blockDim.y * 1e6 + blockDim.z * 1e7;
    else out[0] = in[100], out[1] = n, out[2] = in[101];)");
  for (const bool careful : {true, false}) {
    std::fill(arrays.out.begin(), arrays.out.end(), 0);
    EXPECT_GT(Device().load(module).run(job, {careful, careful}), 0);
    EXPECT_EQ(arrays.out[1], 65432100);
    EXPECT_EQ(arrays.out[2], -0x1p40);
    EXPECT_TRUE(std::isnan(arrays.out[3])) << "scratch memory starts as poison";
  }
}

TEST_F(HostCode, KeepsTheHostsAlignment) {
  Arrays arrays(100);
  Device().load(kernel("out[0] = (long long)in % 256;")).run(arrays.job({1}, {1}));
  EXPECT_EQ(arrays.out[0], reinterpret_cast<std::size_t>(arrays.in.data()) % 256);
}

TEST_F(HostCode, ChecksTheGuardZones) {
  const auto fault = [](const std::string& body) { return message_of<backend::Crashed>([&] { run(kernel(body)); }); };
  EXPECT_CONTAINS(fault("out[i] = 1;"), "wrote out of range: byte 800 of `out`, which has 800");
  EXPECT_CONTAINS(fault("if (i == 0) scratch[-2] = 1;"), "byte -16 of `scratch`");
}

TEST_F(HostCode, NamesAFaultingKernel) {
  EXPECT_CONTAINS(message_of<backend::Crashed>([] { run(kernel("out[i] = 1;"), {.guards = false}); }),
                  "running `k` failed with CUDA_ERROR_ILLEGAL_ADDRESS");
}

TEST_F(HostCode, RunsOnAfterRunningOutOfMemory) {
  const DeviceModule module = Device().load(doubling);
  Arrays arrays(100);
  Job job = arrays.job({2}, {64});
  job.buffers[2].bytes = std::int64_t{1} << 36;
  EXPECT_CONTAINS(message_of<backend::Unavailable>([&] { module.run(job); }),
                  "`scratch` failed with CUDA_ERROR_OUT_OF_MEMORY");
  module.run(arrays.job({2}, {64}));
  EXPECT_EQ(arrays.out[99], 200);
}

TEST_F(HostCode, RefusesABadLaunch) {
  const DeviceModule module = Device().load(doubling);
  Arrays arrays(100);
  Job job = arrays.job({(std::int64_t{1} << 32) + 2}, {64});
  EXPECT_CONTAINS(message_of<backend::Crashed>([&] { module.run(job); }), "grid is 4294967298x1x1");
  job.launches[0] = {"other"};
  EXPECT_CONTAINS(message_of<backend::Crashed>([&] { module.run(job); }), "`other` failed with CUDA_ERROR_NOT_FOUND");
}

TEST_F(HostCode, ReportsAFailureOfAnyCallAndLeaksNothing) {
  int sources = 0;
  const auto work = [&] {
    // NVRTC must run each time, so its output, which here is the source, is spoilt in the cache.
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder.path)) {
      if (file.is_regular_file() && contents_of(file).starts_with("extern")) resize_file(file, 0), ++sources;
    }
    run(doubling);
    (void)Device().time_copy(1000);
  };
  work();
  std::map<std::string, int> counts;
  std::istringstream lines(calls());
  for (std::string process, function, rest; lines >> process >> function && std::getline(lines, rest);) {
    ++counts[function];
  }
  ASSERT_GE(counts.size(), 30);
  // These run in destructors, when the result is already known.
  const std::set<std::string> last = {"cuDevicePrimaryCtxRelease_v2", "cuModuleUnload", "nvrtcDestroyProgram"};
  for (const auto& [function, count] : counts) {
    for (int nth = 1; nth <= count && !last.contains(function); ++nth) {
      const ScopedVariable fail("STAND_IN_FAIL", fmt::format("{} {} 999", function, nth));
      EXPECT_CONTAINS(message_of<std::runtime_error>(work), function[0] == 'c' ? "CUDA error 999" : "NVRTC_ERROR")
          << function << " " << nth;
      EXPECT_EQ(reset(), 0) << function << " " << nth;
    }
  }
  EXPECT_GT(sources, 0);
}

TEST_F(HostCode, TellsABadMachineFromBadCode) {
  const auto failing = [](const char* plan) {
    return [plan] {
      const ScopedVariable fail("STAND_IN_FAIL", plan);
      run(doubling);
    };
  };
  EXPECT_CONTAINS(message_of<backend::Unavailable>(failing("cuInit 1 100")), "cuInit failed with CUDA_ERROR_NO_DEVICE");
  EXPECT_CONTAINS(message_of<backend::Unavailable>(failing("cuDevicePrimaryCtxRetain 1 2")), "OUT_OF_MEMORY");
  EXPECT_CONTAINS(message_of<backend::Unavailable>(failing("nvrtcCompileProgram 1 7")),
                  "from the stand-in); check the CUDA toolkit");
  EXPECT_CONTAINS(message_of<backend::Refused>(failing("nvrtcCompileProgram 1 6")), "generated.cu(1): error");
  EXPECT_CONTAINS(message_of<backend::Unavailable>(failing("cuModuleLoadData 1 222")), "does not match");
  EXPECT_CONTAINS(message_of<backend::Refused>(failing("cuModuleLoadData 1 218")), "loading the kernels");
}

TEST_F(HostCode, SaysWhatIsMissingOrTooOld) {
  const auto reason = [](const char* variable, const char* value) {
    const ScopedVariable set(variable, value);
    return message_of<backend::Unavailable>([] { Device(); });
  };
  EXPECT_CONTAINS(reason("PLUMBLINE_CUDA_DRIVER", "/no/such.so"), "the NVIDIA driver was not found");
  EXPECT_CONTAINS(reason("PLUMBLINE_CUDA_DRIVER", "libm.so.6"), "lacks cuInit");
  EXPECT_CONTAINS(reason("PLUMBLINE_NVRTC", "/no/such.so"), "NVRTC was not found");
  EXPECT_CONTAINS(reason("STAND_IN_CAPABILITY", "61"), "needs sm_70 or later");
  EXPECT_CONTAINS(reason("STAND_IN_CAPABILITY", "70"), "no longer builds for sm_70");
  EXPECT_CONTAINS(reason("STAND_IN_DRIVER_VERSION", "12040"), "supports CUDA 12.4 and NVRTC is 13.0");
}

TEST_F(HostCode, BuildsForTheDeviceThatIsPresentOnce) {
  for (const char* capability : {"80", "90", "120", "80"}) {
    const ScopedVariable device("STAND_IN_CAPABILITY", capability);
    EXPECT_EQ(run(doubling)[0], 2);
  }
  for (const char* option : {"=sm_80 ", "=sm_90 ", "=compute_90 "}) EXPECT_CONTAINS(calls(), option);
  EXPECT_EQ(calls().find("=sm_80 "), calls().rfind("=sm_80 "));
}

}  // namespace
}  // namespace plumbline::gpu
