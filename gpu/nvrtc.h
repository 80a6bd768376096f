// NVIDIA's run-time compiler, which needs no GPU.
#pragma once

#include "gpu/job.h"
#include "gpu/library.h"

namespace plumbline::gpu {

/// What to compile for.
struct Architecture {
  int capability = 80;       ///< 90 for compute capability 9.0.
  bool machine_code = true;  ///< A cubin, or else PTX, which the driver compiles further.
  bool operator==(const Architecture&) const = default;
};

/// The functions of `nvrtc.h` that we call. Each but `error_string` returns 0 on success.
struct NvrtcApi {
  Library library;
  const char* (*error_string)(int result) = library["nvrtcGetErrorString"];
  int (*version)(int* major, int* minor) = library["nvrtcVersion"];
  int (*architecture_count)(int* count) = library["nvrtcGetNumSupportedArchs"];
  int (*architectures)(int* capabilities) = library["nvrtcGetSupportedArchs"];
  int (*create)(void** program, const char* source, const char* name, int headers, const char* const* contents,
                const char* const* names) = library["nvrtcCreateProgram"];
  int (*destroy)(void** program) = library["nvrtcDestroyProgram"];
  int (*compile)(void* program, int count, const char* const* options) = library["nvrtcCompileProgram"];
  int (*log_size)(void* program, std::size_t* size) = library["nvrtcGetProgramLogSize"];
  int (*log)(void* program, char* text) = library["nvrtcGetProgramLog"];
  int (*ptx_size)(void* program, std::size_t* size) = library["nvrtcGetPTXSize"];
  int (*ptx)(void* program, char* text) = library["nvrtcGetPTX"];
  int (*cubin_size)(void* program, std::size_t* size) = library["nvrtcGetCUBINSize"];
  int (*cubin)(void* program, char* bytes) = library["nvrtcGetCUBIN"];

  static constexpr int kCompilationError = 6;
};

class Nvrtc {
 public:
  /// Loads `$PLUMBLINE_NVRTC`, else the toolkit's in `$CUDA_HOME`, `$CUDA_PATH`, the loader's path or
  /// `/usr/local/cuda`. Throws `backend::Unavailable`.
  Nvrtc();

  /// As CUDA counts: 13000 for 13.0, 12040 for 12.4.
  [[nodiscard]] int version() const { return version_; }

  /// Machine code for a device of this capability or, if the device is newer than NVRTC, the newest PTX.
  /// Throws `backend::Unavailable` if the device is too old.
  [[nodiscard]] Architecture architecture_for(int capability) const;

  /// Throws `backend::Unavailable` unless it can compile an empty kernel.
  void try_out() const;

  /// An image for the driver to load, through the compile cache. Throws `backend::Refused` or `backend::Unavailable`.
  [[nodiscard]] std::string compile(const Module& module, Architecture architecture) const;

 private:
  void check(int result, const char* call, std::string log = "") const;
  [[nodiscard]] std::string run(const std::string& source, const std::vector<std::string>& options,
                                bool machine_code) const;

  NvrtcApi api_;
  int version_ = 0;
};

/// `13.0` for 13000.
[[nodiscard]] std::string version_text(int version);

}  // namespace plumbline::gpu
