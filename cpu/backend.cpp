#include "cpu/backend.h"

#include <limits>

#include "backend/in_process.h"
#include "codegen/pipeline.h"
#include "cpu/rows.h"
#include "cpu/runner.h"

namespace plumbline::cpu {
namespace {

constexpr codegen::Limits kLimits{.halo_span = 12, .arguments = std::numeric_limits<int>::max()};

/// These take a third of GCC's time, and gain nothing on flat loops over pointers. The loops are still vectorised.
constexpr const char* kIdleGccPasses[] = {"-fno-thread-jumps",
                                          "-fno-tree-dominator-opts",
                                          "-fno-gcse",
                                          "-fno-cse-follow-jumps",
                                          "-fno-rerun-cse-after-loop",
                                          "-fno-crossjumping",
                                          "-fno-tree-tail-merge",
                                          "-fno-code-hoisting",
                                          "-fno-tree-pta",
                                          "-fno-dse",
                                          "-fno-tree-reassoc",
                                          "-fno-tree-bit-ccp",
                                          "-fno-shrink-wrap",
                                          "-fno-if-conversion2",
                                          "-fno-ssa-backprop",
                                          "-fno-tree-sra",
                                          "-fno-tree-copy-prop",
                                          "-fno-tree-sink",
                                          "-fira-region=one"};

CodeStyle style_of(const backend::Settings& settings, bool unit_stride) {
  return {unit_stride,
          settings.at("vectorise") == "on",
          settings.at("predicate") == "on",
          settings.at("prefetch") == "on",
          settings.at("stream") != "off",
          settings.at("interior") == "on",
          settings.at("search") == "on"};
}

/// The shared passes and then this backend's own, up to `last`.
codegen::Optimised optimise(const ir::Program& program, const backend::Settings& settings,
                            const std::string& last = "code") {
  codegen::Optimised result = codegen::optimise(program, settings, kLimits, last);
  if ((last == "rows" || last == "code") && settings.at("rows") == "on" && interleave_rows(result.plan)) {
    result.fired.emplace_back("rows");
  }
  return result;
}

class Cpu final : public backend::InProcessBackend {
 public:
  std::string name() const override { return "cpu"; }
  std::string summary() const override { return "fused, tiled, vectorised and threaded C++"; }
  std::vector<backend::Switch> own_switches() const override { return cpu::switches(); }
  std::string probe() const override { return backend::host_compiler_version(); }
  std::vector<std::string> stages() const override { return cpu::stages(); }

  backend::Profile profile() const override { return {.strict = true, .large = true}; }

  interp::ErrorModel error_model(const backend::Settings& settings) const override {
    const bool rearranges = settings.at("fast-math") == "on";
    return {rearranges ? interp::Policy::Port : interp::Policy::Contract,
            interp::Libm::Glibc,
            {interp::Remainder::Divisor}};
  }

  backend::Compiled compile(const ir::Program& program, const backend::Settings& settings,
                            bool unit_stride) const override {
    return cpu::compile(program, settings, unit_stride);
  }

  std::vector<std::string> passes_fired(const ir::Program& program, const backend::Settings& settings) const override {
    return cpu::passes_fired(program, settings);
  }

  std::string text_after(const std::string& stage, const ir::Program& program, const backend::Settings& settings,
                         bool unit_stride) const override {
    return cpu::emit(program, settings, unit_stride, stage);
  }
};

}  // namespace

backend::BackendRef make_backend() { return std::make_shared<Cpu>(); }

const std::vector<backend::Switch>& switches() {
  static const std::vector<backend::Switch> all = [] {
    std::vector<backend::Switch> list = backend::pass_switches();
    list.push_back(
        {"rows", {"on", "off"}, "let stages take turns row by row, and keep only a few rows of a temporary"});
    list.push_back({"tile", {"auto", "off", "3x2", "16x4", "64x8"}, "the columns that a thread takes at a time"});
    list.push_back({"vectorise", {"on", "off"}, "run neighbouring points along I in the lanes of a vector"});
    list.push_back({"interior", {"on", "off"}, "run the points away from the edges without the tests of regions"});
    list.push_back({"search", {"on", "off"}, "search neighbouring columns in step, as far as they can be"});
    list.push_back({"prefetch", {"on", "off"}, "ask for rows of the arrays ahead of their use"});
    list.push_back({"stream", {"on", "off", "always"}, "store outputs round the caches; `on` spares small domains"});
    list.push_back({"threads", {"on", "off", "always"}, "share tiles among threads; `on` spares small domains"});
    list.push_back({"fma", {"on", "off"}, "let the compiler fuse a multiplication and an addition"});
    list.push_back({"fast-math", {"off", "on"}, "build with -ffast-math; results are then held to the policy `port`"});
    list.push_back({"opt-level", {"2", "1", "0"}, "how hard the system's compiler optimises"});
    return list;
  }();
  return all;
}

std::vector<std::string> stages() {
  std::vector<std::string> names = codegen::stage_names();
  names.insert(names.end() - 1, "rows");
  return names;
}

std::vector<std::string> passes_fired(const ir::Program& program, const backend::Settings& settings) {
  return optimise(program, backend::complete(settings, switches())).fired;
}

/// Nothing here lets the compiler change a value, but for contraction and `fast-math`. Integers wrap, since masked-off
/// lanes compute on anything.
std::vector<std::string> compiler_flags(const backend::Settings& given) {
  const backend::Settings settings = backend::complete(given, switches());
  std::vector<std::string> flags = {
      "-O" + settings.at("opt-level"),
      "-fexpensive-optimizations",  // GCC fuses multiplications and additions only with it.
      "-march=native",
#ifdef __x86_64__
      "-mprefer-vector-width=512",
#endif
      "-w",
#ifdef __SANITIZE_ADDRESS__
      "-fsanitize=address,undefined",  // A sanitizer build checks the generated code too.
      "-fno-sanitize-recover=all",
#endif
      "-fwrapv",
      "-fno-math-errno",
      "-fno-trapping-math",
      "-fno-exceptions",
      "-fno-asynchronous-unwind-tables",
      "-fno-ivopts",              // Slow, and the source already has its addresses as a pointer and an index.
      "-fno-tree-slp-vectorize",  // With it, GCC 12 drops a conversion to float32 that is widened again.
      "--param=vect-epilogues-nomask=0",
      settings.at("vectorise") == "on" ? "-fopenmp-simd" : "-fno-tree-vectorize",
      settings.at("fma") == "on" ? "-ffp-contract=fast" : "-ffp-contract=off"};
  if (backend::host_compiler_is_gcc()) {
    flags.insert(flags.end(), std::begin(kIdleGccPasses), std::end(kIdleGccPasses));
    flags.emplace_back("-fno-tree-pre");  // It makes selections between bools, which keep a loop from being vectorised.
  }
  if (settings.at("fast-math") == "on") {
    std::erase(flags, "-fno-tree-reassoc");
    flags.emplace_back("-ffast-math");
  }
  return flags;
}

std::string emit(const ir::Program& program, const backend::Settings& given, bool unit_stride,
                 const std::string& stage) {
  const backend::Settings settings = backend::complete(given, switches());
  const codegen::Plan plan = optimise(program, settings, stage).plan;
  return stage == "code" ? write_source(plan, codegen::routines_of(plan), style_of(settings, unit_stride))
                         : print(plan);
}

std::function<void(const ir::Frame&)> compile(const ir::Program& program, const backend::Settings& given,
                                              bool unit_stride) {
  const backend::Settings settings = backend::complete(given, switches());
  codegen::Plan plan = optimise(program, settings).plan;
  std::vector<codegen::Routine> routines = codegen::routines_of(plan);
  backend::SharedObject code(
      {write_source(plan, routines, style_of(settings, unit_stride)), compiler_flags(settings), {}});

  const auto runner =
      std::make_shared<Runner>(std::move(plan), std::move(routines), std::move(code), settings, unit_stride);
  return [runner](const ir::Frame& frame) { runner->run(frame); };
}

}  // namespace plumbline::cpu
