#include "codegen/pipeline.h"

#include "codegen/lower.h"
#include "codegen/spare_levels.h"

namespace plumbline::codegen {
namespace {

Pass plain(std::string name, std::string summary, bool (*run)(Plan&)) {
  return {std::move(name), {"on", "off"}, std::move(summary), [run](Plan& plan, const Settings&, Limits) {
            return run(plan);
          }};
}

}  // namespace

/// Fusion goes from the outermost loop inwards. Unrolling needs a counter's first value in its loop's stage, storage
/// is chosen once the stages are final, and predication comes last because its selects read what they overwrite.
const std::vector<Pass>& passes() {
  static const std::vector<Pass> all{
      plain("dce", "drop statements on which no output depends", remove_dead_code),
      plain("hoist", "compute once a column what is slow and the same on every level", hoist_from_levels),
      plain("inline", "compute cheap temporaries where they are read", inline_temporaries),
      {"scan",
       {"inner", "outer"},
       "run a sweep a whole column at a time, or a whole level at a time",
       [](Plan& plan, const Settings&, Limits limits) { return walk_columns(plan, limits); }},
      {"fuse",
       {"on", "off"},
       "join kernels, so that each tile computes its own temporaries",
       [](Plan& plan, const Settings& settings, Limits limits) {
         return fuse_kernels(plan, limits, settings.at("scan") == "inner");
       }},
      plain("fuse-sweeps", "join the loops over K within a kernel", fuse_sweeps),
      plain("fuse-stages", "join the loops over I and J within a sweep", fuse_stages),
      plain("unroll", "unroll short loops whose rounds are known", unroll_loops),
      plain("buffer", "read an output back from a temporary, and store it once", buffer_outputs),
      plain("registers", "keep temporaries that stay at their point in variables", demote_to_registers),
      plain("rolling", "keep only the last few levels of a temporary", roll_buffers),
      plain("predicate", "turn branches and loops into masks", predicate_branches),
  };
  return all;
}

std::vector<std::string> stage_names() {
  std::vector<std::string> names{"lower"};
  for (const Pass& pass : passes()) names.push_back(pass.name);
  names.emplace_back("code");
  return names;
}

Optimised optimise(const ir::Program& program, const Settings& settings, Limits limits, const std::string& last) {
  Optimised result{lower(program)};
  if (last == "lower") return result;
  for (const Pass& pass : passes()) {
    const std::string& name = pass.name;
    const bool on = settings.at(name) == pass.values.front();
    if (on && pass.run(result.plan, settings, limits)) result.fired.push_back(name);
    if (name == last) break;
  }
  add_spare_levels(result.plan);
  return result;
}

}  // namespace plumbline::codegen
