#include "gpu/backends.h"

#include <fmt/format.h>

#include "backend/compile_cache.h"
#include "backend/failure.h"
#include "backend/in_process.h"
#include "backend/shared_object.h"
#include "backend/worker.h"
#include "gpu/device.h"
#include "gpu/generate.h"
#include "gpu/nvrtc.h"
#include "gpu/simulator.h"
#include "support/machine.h"

namespace plumbline::gpu {
namespace {

/// What the two have in common: all but where the code runs.
class CudaSource : public backend::InProcessBackend {
 public:
  [[nodiscard]] std::vector<backend::Switch> own_switches() const override { return gpu::switches(); }

  [[nodiscard]] backend::Profile profile() const override { return {.strict = true, .large = name() == "cuda"}; }

  [[nodiscard]] interp::ErrorModel error_model(const backend::Settings& settings) const override {
    const auto fast_math = settings.find("fast-math");
    const bool fast = fast_math != settings.end() && fast_math->second == "on";
    return {fast ? interp::Policy::Fast : interp::Policy::Contract, interp::Libm::Cuda, {interp::Remainder::Divisor}};
  }

  [[nodiscard]] std::vector<std::string> stages() const override { return gpu::stages(); }

  [[nodiscard]] std::vector<std::string> passes_fired(const ir::Program& program,
                                                      const backend::Settings& settings) const override {
    return gpu::passes_fired(program, for_generator(settings));
  }

  [[nodiscard]] std::string text_after(const std::string& stage, const ir::Program& program,
                                       const backend::Settings& settings, bool unit_stride) const override {
    return gpu::emit(program, for_generator(settings), unit_stride, stage);
  }

 protected:
  static backend::Settings for_generator(backend::Settings settings) {
    settings.erase("seed");
    return settings;
  }

  static Generated generate(const ir::Program& program, const backend::Settings& settings, bool unit_stride) {
    Generated generated = gpu::generate(program, for_generator(settings), unit_stride);
    if (!generated.obstacle.empty()) throw backend::Unsupported(generated.obstacle);
    return generated;
  }
};

class Cuda final : public CudaSource {
 public:
  [[nodiscard]] std::string name() const override { return "cuda"; }
  [[nodiscard]] std::string summary() const override { return "generated CUDA, built by NVRTC and run on a GPU"; }
  [[nodiscard]] bool runs_on_host() const override { return false; }
  [[nodiscard]] std::string probe() const override { return Device(backend::keep_waiting).description(); }

  [[nodiscard]] backend::Compiled compile(const ir::Program& program, const backend::Settings& settings,
                                          bool unit_stride) const override {
    return prepare(program, settings, unit_stride, true).run;
  }

  [[nodiscard]] backend::Timers timers(const ir::Program& program, const backend::Settings& settings,
                                       bool unit_stride) const override {
    return prepare(program, settings, unit_stride, false);
  }

 private:
  static backend::Timers prepare(const ir::Program& program, const backend::Settings& settings, bool unit_stride,
                                 bool wait_for_each) {
    const Device device(backend::keep_waiting);
    const Generated generated = generate(program, settings, unit_stride);
    const DeviceModule module = device.load(generated.module);
    const RunOptions options{environment("PLUMBLINE_CUDA_GUARDS") != "off", wait_for_each};
    return {[=](const ir::Frame& frame) { return module.run(generated.job_for(frame), options); },
            [=](std::int64_t bytes) { return device.time_copy(bytes); }};
  }
};

/// NVRTC, where there is one.
std::optional<Nvrtc> installed_nvrtc() {
  const std::string chosen = environment("PLUMBLINE_NVRTC");
  if (chosen == "off") return std::nullopt;
  try {
    return Nvrtc();
  } catch (const backend::Unavailable&) {
    if (chosen.empty()) return std::nullopt;
    throw;
  }
}

class CudaSim final : public CudaSource {
 public:
  [[nodiscard]] std::string name() const override { return "cuda-sim"; }
  [[nodiscard]] std::string summary() const override { return "the same CUDA, simulated and checked on the CPU"; }
  [[nodiscard]] bool runs_on_host() const override { return false; }

  [[nodiscard]] std::vector<backend::Switch> own_switches() const override {
    std::vector<backend::Switch> all = gpu::switches();
    all.push_back({"seed", {"0", "1", "2", "3", "4", "5", "6", "7"}, "the order in which blocks and threads run"});
    return all;
  }

  [[nodiscard]] std::string probe() const override {
    const std::optional<Nvrtc> nvrtc = installed_nvrtc();
    if (nvrtc) nvrtc->try_out();
    return fmt::format("simulated on the CPU with {}; {}", backend::host_compiler_version(),
                       nvrtc ? "also compiled by NVRTC " + version_text(nvrtc->version())
                             : "without NVRTC, so not compiled for a device");
  }

  [[nodiscard]] backend::Compiled compile(const ir::Program& program, const backend::Settings& settings,
                                          bool unit_stride) const override {
    const Generated generated = generate(program, settings, unit_stride);
    if (const std::optional<Nvrtc> nvrtc = installed_nvrtc()) {
      (void)nvrtc->compile(generated.module, {.capability = 80, .machine_code = false});
    }
    const Simulator simulator(generated.module);
    const std::uint64_t seed = std::stoull(settings.at("seed"));
    return [=](const ir::Frame& frame) { simulator.run(generated.job_for(frame), seed); };
  }

  [[nodiscard]] backend::Timers timers(const ir::Program&, const backend::Settings&, bool) const override {
    throw backend::Unsupported("the simulator's speed says nothing about a GPU's; time `cuda` instead");
  }
};

}  // namespace

backend::BackendRef cuda_backend() { return std::make_shared<Cuda>(); }

backend::BackendRef cuda_sim_backend() { return std::make_shared<CudaSim>(); }

}  // namespace plumbline::gpu
