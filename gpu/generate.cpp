#include "gpu/generate.h"

#include <fmt/format.h>

#include "codegen/pipeline.h"
#include "gpu/emit/launches.h"

namespace plumbline::gpu {
namespace {

/// The largest block with its rim, (64 + 8) x (4 + 8), stays within 1,024 threads, and the arguments within 4 KiB.
constexpr codegen::Limits kLimits{.halo_span = 8, .arguments = 500};

Mapping map_to_blocks(codegen::Plan plan, const backend::Settings& settings, bool unit_stride) {
  Mapping mapping{std::move(plan), {}, {}, unit_stride};
  mapping.routines = codegen::routines_of(mapping.plan);
  for (const codegen::Routine& routine : mapping.routines) {
    mapping.blocks.push_back(
        plan_block(mapping.plan, routine, codegen::parse_shape(settings.at("block")), settings.at("shared") == "on"));
  }
  return mapping;
}

/// Fusion keeps within the limit, but one statement is never split.
std::string obstacle_in(const Mapping& mapping) {
  for (std::size_t r = 0; r < mapping.routines.size(); ++r) {
    if (!has_stride_table(mapping, r) || count_arguments(mapping, r, false) < kMaxArguments) continue;
    return fmt::format("one statement uses {} arrays, which is more than a kernel takes; split it",
                       mapping.routines[r].fields.size());
  }
  return "";
}

}  // namespace

const std::vector<backend::Switch>& switches() {
  static const std::vector<backend::Switch> all = [] {
    std::vector<backend::Switch> list = backend::pass_switches();
    // A warp masks its own lanes, and skips a branch that none of them takes.
    const auto predicate =
        std::find_if(list.begin(), list.end(), [](const backend::Switch& known) { return known.name == "predicate"; });
    predicate->values = {"off", "on"};
    list.push_back({"block", {"32x8", "64x4", "16x4", "4x2"}, "the columns that a block of threads computes"});
    list.push_back({"shared", {"on", "off"}, "keep temporaries that neighbours read in shared memory"});
    list.push_back({"fma", {"on", "off"}, "let the compiler fuse a multiplication and an addition"});
    list.push_back({"fast-math", {"off", "on"}, "approximate functions and flush subnormals, under the fast policy"});
    return list;
  }();
  return all;
}

std::vector<std::string> stages() { return codegen::stage_names(); }

std::vector<std::string> passes_fired(const ir::Program& program, const backend::Settings& settings) {
  return codegen::optimise(program, backend::complete(settings, switches()), kLimits).fired;
}

std::string emit(const ir::Program& program, const backend::Settings& given, bool unit_stride,
                 const std::string& stage) {
  const backend::Settings settings = backend::complete(given, switches());
  codegen::Plan plan = codegen::optimise(program, settings, kLimits, stage).plan;
  return stage == "code" ? write_source(map_to_blocks(std::move(plan), settings, unit_stride)) : print(plan);
}

Generated generate(const ir::Program& program, const backend::Settings& given, bool unit_stride) {
  const backend::Settings settings = backend::complete(given, switches());
  Mapping mapping = map_to_blocks(codegen::optimise(program, settings, kLimits).plan, settings, unit_stride);
  Module module{write_source(mapping), settings.at("fma") == "on", settings.at("fast-math") == "on"};
  std::string obstacle = obstacle_in(mapping);
  return {std::move(module),
          [mapping = std::move(mapping)](const ir::Frame& frame) { return make_job(mapping, frame); },
          std::move(obstacle)};
}

}  // namespace plumbline::gpu
