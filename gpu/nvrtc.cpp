#include "gpu/nvrtc.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "ir/opt/compile_cache.h"
#include "ir/opt/failure.h"

namespace plumbline::gpu {
namespace {

std::vector<std::string> candidates() {
  std::vector<std::string> folders, files;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const std::string root = opt::environment(variable); !root.empty()) folders.push_back(root + "/lib64/");
  }
  folders.insert(folders.end(), {"", "/usr/local/cuda/lib64/"});
  for (const std::string& folder : folders) {
    for (const char* suffix : {"", ".13", ".12", ".11.2"}) files.push_back(folder + "libnvrtc.so" + suffix);
  }
  return files;
}

std::vector<std::string> options_for(const Module& module, Architecture architecture, int version) {
  std::vector<std::string> options = {
      fmt::format("--gpu-architecture={}_{}", architecture.machine_code ? "sm" : "compute", architecture.capability),
      "--std=c++17", "--disable-warnings"};
  if (module.fast_math) options.emplace_back("--use_fast_math");
  options.emplace_back(module.fma ? "--fmad=true" : "--fmad=false");
  // Textures and the device runtime take time to declare, and NVRTC's own cache would start the driver.
  if (version >= 12040) options.emplace_back("--minimal");
  if (version >= 12090) options.emplace_back("--no-cache");
  return options;
}

}  // namespace

Nvrtc::Nvrtc() : api_{Library("the CUDA toolkit's NVRTC", "PLUMBLINE_NVRTC", candidates())} {
  int major = 0, minor = 0;
  check(api_.version(&major, &minor), "nvrtcVersion");
  version_ = 1000 * major + 10 * minor;
}

void Nvrtc::check(int result, const char* call) const {
  if (result == 0) return;
  throw opt::Unavailable(fmt::format("{} failed with {}; check the CUDA toolkit of {}", call, api_.error_string(result),
                                     api_.library.file()));
}

Architecture Nvrtc::architecture_for(int capability) const {
  int count = 0;
  check(api_.architecture_count(&count), "nvrtcGetNumSupportedArchs");
  std::vector<int> known(count);
  check(api_.architectures(known.data()), "nvrtcGetSupportedArchs");
  const auto newer = std::upper_bound(known.begin(), known.end(), capability);
  if (newer == known.begin()) {
    throw opt::Unavailable(fmt::format("NVRTC {} no longer builds for sm_{}; set CUDA_HOME to an older CUDA toolkit",
                                       version_text(version_), capability));
  }
  return {newer[-1], newer[-1] == capability};
}

std::string Nvrtc::run(const std::string& source, const std::vector<std::string>& options, bool machine_code) const {
  void* program = nullptr;
  check(api_.create(&program, source.c_str(), "generated.cu", 0, nullptr, nullptr), "nvrtcCreateProgram");
  const std::unique_ptr<void*, int (*)(void**)> destroy(&program, api_.destroy);
  const auto fetch = [&](auto get_size, auto get, const char* call) {
    std::size_t size = 0;
    check(get_size(program, &size), call);
    std::string bytes(size, '\0');
    check(get(program, bytes.data()), call);
    return bytes;
  };

  std::vector<const char*> words;
  for (const std::string& option : options) words.push_back(option.c_str());
  const int result = api_.compile(program, static_cast<int>(words.size()), words.data());
  if (result == NvrtcApi::kCompilationError) {
    const std::string log = fetch(api_.log_size, api_.log, "nvrtcGetProgramLog");
    throw opt::Refused(fmt::format("NVRTC {} rejected the generated code:\n{}", version_text(version_), log.c_str()));
  }
  check(result, "nvrtcCompileProgram");
  if (machine_code) return fetch(api_.cubin_size, api_.cubin, "nvrtcGetCUBIN");
  return fetch(api_.ptx_size, api_.ptx, "nvrtcGetPTX").c_str();
}

std::string Nvrtc::compile(const Module& module, Architecture architecture) const {
  const std::vector<std::string> options = options_for(module, architecture, version_);
  std::vector<std::string> key = {"nvrtc", opt::file_identity(api_.library.file()), module.source};
  key.insert(key.end(), options.begin(), options.end());
  return opt::cached(key, [&](const auto&) { return run(module.source, options, architecture.machine_code); }).content;
}

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

}  // namespace plumbline::gpu
