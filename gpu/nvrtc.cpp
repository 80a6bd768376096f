#include "gpu/nvrtc.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "backend/compile_cache.h"
#include "backend/failure.h"
#include "support/files.h"
#include "support/machine.h"

namespace plumbline::gpu {
namespace {

std::vector<std::string> candidates() {
  std::vector<std::string> folders, files;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    // A toolkit from pip or conda has `lib`.
    const std::string root = environment(variable);
    if (!root.empty()) folders.insert(folders.end(), {root + "/lib64/", root + "/lib/"});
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

/// NVRTC opens this library by its name alone, which finds it outside the loader's path only if it is loaded already.
void load_builtins_beside(const std::filesystem::path& nvrtc, int version) {
  const bool is_alternative = nvrtc.filename().string().starts_with("libnvrtc.alt.");
  const std::string name =
      fmt::format("libnvrtc-builtins{}.so.{}", is_alternative ? ".alt" : "", version_text(version));
  std::error_code ignored;
  dlopen((std::filesystem::canonical(nvrtc, ignored).parent_path() / name).c_str(), RTLD_NOW | RTLD_LOCAL);
}

}  // namespace

Nvrtc::Nvrtc() : api_{Library("the CUDA toolkit's NVRTC", "PLUMBLINE_NVRTC", candidates())} {
  int major = 0, minor = 0;
  check(api_.version(&major, &minor), "nvrtcVersion");
  version_ = 1000 * major + 10 * minor;
  load_builtins_beside(api_.library.file(), version_);
}

void Nvrtc::try_out() const try {
  (void)run("extern \"C\" __global__ void nothing() {}", options_for({}, {.machine_code = false}, version_), false);
} catch (const backend::Refused& error) {
  throw backend::Unavailable(std::string("even an empty kernel fails: ") + error.what());
}

void Nvrtc::check(int result, const char* call, std::string log) const {
  if (result == 0) return;
  std::ranges::replace(log, '\n', ' ');
  throw backend::Unavailable(fmt::format("{} failed with {}{}; check the CUDA toolkit of {}", call,
                                         api_.error_string(result), log.empty() ? "" : " (" + log + ")",
                                         api_.library.file()));
}

Architecture Nvrtc::architecture_for(int capability) const {
  int count = 0;
  check(api_.architecture_count(&count), "nvrtcGetNumSupportedArchs");
  std::vector<int> known(count);
  check(api_.architectures(known.data()), "nvrtcGetSupportedArchs");
  const auto newer = std::upper_bound(known.begin(), known.end(), capability);
  if (newer == known.begin()) {
    throw backend::Unavailable(
        fmt::format("NVRTC {} no longer builds for sm_{}; set CUDA_HOME to an older CUDA toolkit",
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
  const std::string log = result == 0 ? "" : fetch(api_.log_size, api_.log, "nvrtcGetProgramLog").c_str();
  if (result == NvrtcApi::kCompilationError) {
    throw backend::Refused(fmt::format("NVRTC {} rejected the generated code:\n{}", version_text(version_), log));
  }
  check(result, "nvrtcCompileProgram", log);
  if (machine_code) return fetch(api_.cubin_size, api_.cubin, "nvrtcGetCUBIN");
  return fetch(api_.ptx_size, api_.ptx, "nvrtcGetPTX").c_str();
}

std::string Nvrtc::compile(const Module& module, Architecture architecture) const {
  const std::vector<std::string> options = options_for(module, architecture, version_);
  std::vector<std::string> key = {"nvrtc", file_identity(api_.library.file()), module.source};
  key.insert(key.end(), options.begin(), options.end());
  return backend::cached(key, [&](const auto&) { return run(module.source, options, architecture.machine_code); })
      .content;
}

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

}  // namespace plumbline::gpu
