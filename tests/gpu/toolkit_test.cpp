// Our declarations and options, against the real toolkit.
#include "tests/gpu/toolkit.h"

#include "gpu/device.h"
#include "gpu/driver.h"
#include "gpu/simulator.h"
#include "tests/gpu/environment.h"
#include "tests/gpu/jobs.h"

#ifdef PLUMBLINE_CUDA_ROOT
#include <cuda.h>
#include <nvrtc.h>
#endif

namespace plumbline::gpu {
namespace {

using testing::kernel;
using testing::message_of;
using RealNvrtc = testing::WithNvrtc;

TEST_F(RealNvrtc, BuildsMachineCodeForAmpereAndHopper) {
  for (const int capability : {80, 90}) {
    const Architecture architecture = nvrtc->architecture_for(capability);
    EXPECT_EQ(architecture, (Architecture{capability, true}));
    EXPECT_TRUE(nvrtc->compile(kernel("out[i] = exp(in[i]);"), architecture).starts_with("\177ELF"));
  }
}

TEST_F(RealNvrtc, ContractsAndApproximatesOnlyWhenAskedTo) {
  const std::string source = kernel("out[i] = in[i] * in[i + 1] + in[i + 2]; scratch[i] = 1.5f / (float)in[i];").source;
  const auto ptx = [&](bool fma, bool fast_math) { return nvrtc->compile({source, fma, fast_math}, {80, false}); };
  EXPECT_CONTAINS(ptx(true, false), "fma.rn.f64");
  EXPECT_CONTAINS(ptx(true, false), "div.rn.f32");
  EXPECT_CONTAINS(ptx(false, false), "mul.rn.f64");  // With a rounding mode, ptxas may not fuse it either.
  EXPECT_CONTAINS(ptx(true, true), ".approx.ftz.f32");
}

TEST_F(RealNvrtc, RefusesCodeThatBuildsOnlyOnTheHost) {
  Module module = kernel("out[i] = twice(in[i]);");
  module.source = "static double twice(double x) { return 2 * x; }\n" + module.source;
  EXPECT_NO_THROW(Simulator{module});
  EXPECT_CONTAINS(message_of<backend::Refused>([&] { (void)nvrtc->compile(module, {80, false}); }), "generated.cu(1)");
}

#ifdef PLUMBLINE_CUDA_ROOT

/// We declare handles as `void*` and enumerations as `int`.
template <class Ours, class Theirs>
constexpr bool alike() {
  if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>) {
    using Target = std::remove_pointer_t<Ours>;
    return std::is_void_v<Target> || alike<Target, std::remove_pointer_t<Theirs>>();
  } else if constexpr (std::is_enum_v<Theirs>) {
    return std::is_same_v<Ours, int> && sizeof(Theirs) == sizeof(int);
  } else {
    return std::is_same_v<Ours, Theirs>;
  }
}

template <class R, class... Ours, class S, class... Theirs>
constexpr bool same_signature(R (*)(Ours...), S (*)(Theirs...)) {
  return alike<R, S>() && (alike<Ours, Theirs>() && ...);
}

#define SYMBOL_NAME(function) #function
/// `function` goes through the header's macros, which choose its version.
#define EXPECT_BOUND(member, function)                                          \
  static_assert(same_signature(decltype(api.member){}, decltype(&function){})); \
  EXPECT_EQ(reinterpret_cast<void*>(api.member), api.library[SYMBOL_NAME(function)].address) << #function

TEST(Toolkit, TheDriversHeaderAndStubAgreeWithUs) {
  const std::string stub = PLUMBLINE_CUDA_ROOT "/lib64/stubs/libcuda.so";
  if (!std::filesystem::exists(stub)) GTEST_SKIP() << "the toolkit has no stub of the driver";
  const testing::ScopedVariable driver("PLUMBLINE_CUDA_DRIVER", stub);
  const Driver api;
  static_assert(same_signature(decltype(api.elapsed_time){}, decltype(&cuEventElapsedTime){}));
  EXPECT_BOUND(init, cuInit);
  EXPECT_BOUND(version, cuDriverGetVersion);
  EXPECT_BOUND(error_name, cuGetErrorName);
  EXPECT_BOUND(error_string, cuGetErrorString);
  EXPECT_BOUND(get_device, cuDeviceGet);
  EXPECT_BOUND(device_name, cuDeviceGetName);
  EXPECT_BOUND(device_attribute, cuDeviceGetAttribute);
  EXPECT_BOUND(retain_context, cuDevicePrimaryCtxRetain);
  EXPECT_BOUND(release_context, cuDevicePrimaryCtxRelease);
  EXPECT_BOUND(set_context, cuCtxSetCurrent);
  EXPECT_BOUND(synchronize, cuCtxSynchronize);
  EXPECT_BOUND(load_module, cuModuleLoadData);
  EXPECT_BOUND(unload_module, cuModuleUnload);
  EXPECT_BOUND(get_function, cuModuleGetFunction);
  EXPECT_BOUND(launch, cuLaunchKernel);
  EXPECT_BOUND(allocate, cuMemAlloc);
  EXPECT_BOUND(free, cuMemFree);
  EXPECT_BOUND(fill, cuMemsetD8);
  EXPECT_BOUND(upload, cuMemcpyHtoD);
  EXPECT_BOUND(download, cuMemcpyDtoH);
  EXPECT_BOUND(copy, cuMemcpyDtoD);
  EXPECT_BOUND(create_event, cuEventCreate);
  EXPECT_BOUND(destroy_event, cuEventDestroy);
  EXPECT_BOUND(record_event, cuEventRecord);
  static_assert(Driver::kCapabilityMajor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  static_assert(Driver::kCapabilityMinor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  static_assert(Driver::kInvalidImage == CUDA_ERROR_INVALID_IMAGE && Driver::kInvalidPtx == CUDA_ERROR_INVALID_PTX);
  static_assert(Driver::kComputeMode == CU_DEVICE_ATTRIBUTE_COMPUTE_MODE);
  static_assert(Driver::kExclusiveProcess == CU_COMPUTEMODE_EXCLUSIVE_PROCESS);
  static_assert(Driver::kOutOfMemory == CUDA_ERROR_OUT_OF_MEMORY);
  static_assert(Driver::kNoBinaryForGpu == CUDA_ERROR_NO_BINARY_FOR_GPU);
  static_assert(Driver::kJitCompilerNotFound == CUDA_ERROR_JIT_COMPILER_NOT_FOUND);
  static_assert(Driver::kUnsupportedPtxVersion == CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
  EXPECT_CONTAINS(message_of<backend::Unavailable>([] { Device(); }), "no GPU can be used: cuInit failed");
}

TEST_F(RealNvrtc, ItsHeaderAgreesWithUs) {
  const NvrtcApi api{Library("NVRTC", "PLUMBLINE_NVRTC", {PLUMBLINE_CUDA_ROOT "/lib64/libnvrtc.so"})};
  EXPECT_BOUND(error_string, nvrtcGetErrorString);
  EXPECT_BOUND(version, nvrtcVersion);
  EXPECT_BOUND(architecture_count, nvrtcGetNumSupportedArchs);
  EXPECT_BOUND(architectures, nvrtcGetSupportedArchs);
  EXPECT_BOUND(create, nvrtcCreateProgram);
  EXPECT_BOUND(destroy, nvrtcDestroyProgram);
  EXPECT_BOUND(compile, nvrtcCompileProgram);
  EXPECT_BOUND(log_size, nvrtcGetProgramLogSize);
  EXPECT_BOUND(log, nvrtcGetProgramLog);
  EXPECT_BOUND(ptx_size, nvrtcGetPTXSize);
  EXPECT_BOUND(ptx, nvrtcGetPTX);
  EXPECT_BOUND(cubin_size, nvrtcGetCUBINSize);
  EXPECT_BOUND(cubin, nvrtcGetCUBIN);
  static_assert(NvrtcApi::kCompilationError == NVRTC_ERROR_COMPILATION);
}

#else

TEST(Toolkit, ItsHeadersAgreeWithUs) { GTEST_SKIP() << "the tests were built without the CUDA toolkit"; }

#endif

}  // namespace
}  // namespace plumbline::gpu
