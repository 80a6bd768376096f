#include "cpu/backend.h"

#include <limits>

#include "cpu/runner.h"
#include "ir/opt/pipeline.h"

namespace plumbline::cpu {
namespace {

constexpr opt::Limits kLimits{.halo_span = 12, .arguments = std::numeric_limits<int>::max()};

CodeStyle style_of(const opt::Settings& settings, bool unit_stride) {
  return {unit_stride, settings.at("vectorise") == "on", settings.at("predicate") == "on"};
}

}  // namespace

const std::vector<opt::Switch>& switches() {
  static const std::vector<opt::Switch> all = [] {
    std::vector<opt::Switch> list = opt::pass_switches();
    list.push_back({"tile", {"auto", "off", "3x2", "16x4", "64x8"}, "the columns that a thread takes at a time"});
    list.push_back({"vectorise", {"on", "off"}, "run neighbouring points along I in the lanes of a vector"});
    list.push_back({"threads", {"on", "off", "always"}, "share tiles among threads; `on` spares small domains"});
    list.push_back({"fma", {"on", "off"}, "let the compiler fuse a multiplication and an addition"});
    list.push_back({"opt-level", {"2", "1", "0"}, "how hard the system's compiler optimises"});
    return list;
  }();
  return all;
}

std::vector<std::string> stages() { return opt::stage_names(); }

std::vector<std::string> passes_fired(const ir::Program& program, const opt::Settings& settings) {
  return opt::optimise(program, opt::complete(settings, switches()), kLimits).fired;
}

/// Nothing here lets the compiler change a value, but for contraction. Integers wrap, since masked-off lanes compute on
/// anything.
std::vector<std::string> compiler_flags(const opt::Settings& given) {
  const opt::Settings settings = opt::complete(given, switches());
  return {"-O" + settings.at("opt-level"),
          "-march=native",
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
          "-fno-tree-slp-vectorize",  // With it, GCC 12 drops a conversion to float32 that is widened again.
          "--param=vect-epilogues-nomask=0",
          settings.at("vectorise") == "on" ? "-fopenmp-simd" : "-fno-tree-vectorize",
          settings.at("fma") == "on" ? "-ffp-contract=fast" : "-ffp-contract=off"};
}

std::string emit(const ir::Program& program, const opt::Settings& given, bool unit_stride, const std::string& stage) {
  const opt::Settings settings = opt::complete(given, switches());
  const opt::Plan plan = opt::optimise(program, settings, kLimits, stage).plan;
  return stage == "code" ? write_source(plan, opt::routines_of(plan), style_of(settings, unit_stride)) : print(plan);
}

std::function<void(const ir::Frame&)> compile(const ir::Program& program, const opt::Settings& given,
                                              bool unit_stride) {
  const opt::Settings settings = opt::complete(given, switches());
  opt::Plan plan = opt::optimise(program, settings, kLimits).plan;
  std::vector<opt::Routine> routines = opt::routines_of(plan);
  opt::SharedObject code({write_source(plan, routines, style_of(settings, unit_stride)), compiler_flags(settings), {}});

  const auto runner = std::make_shared<Runner>(std::move(plan), std::move(routines), std::move(code),
                                               settings.at("tile"), settings.at("threads"), unit_stride);
  return [runner](const ir::Frame& frame) { runner->run(frame); };
}

}  // namespace plumbline::cpu
