#include "codegen/flow.h"
#include "codegen/passes/fold.h"
#include "codegen/passes/passes.h"
#include "codegen/touch.h"

namespace plumbline::codegen {
namespace {

/// Goes through the stages in order, and rules out each field whose values pass between points or stages.
class EscapeAnalysis {
 public:
  explicit EscapeAnalysis(const Plan& plan)
      : plan_(plan), escapes_(plan.placements.size()), written_on_(plan.placements.size()) {
    for (const Kernel& kernel : plan.kernels) {
      for_each_stage(kernel, [&](const Stage& stage) { add(stage); });
      if (!collapses(kernel.schedule)) continue;
      for (const Touch& touch : touches_of(kernel)) escapes_[touch.field] = true;
    }
  }

  [[nodiscard]] bool is_local(ir::FieldId id) const { return !escapes_[id] && !written_on_[id].empty(); }

 private:
  void add(const Stage& stage) {
    for (const ir::Access& read : flow_of(stage.body).exposed) {
      const ir::FieldId id = read.field;
      if (!is_centre(read)) continue;
      const auto feeds = [&](ir::Interval levels) { return !disjoint(plan_, levels, stage.interval); };
      const std::vector<ir::Interval>& earlier = written_on_[id];
      if (!plan_.program.fields[id].axes.k || std::any_of(earlier.begin(), earlier.end(), feeds)) escapes_[id] = true;
    }
    for (const Touch& touch : touches_of(stage.body)) {
      if (touch.leaves_column() || touch.leaves_level()) escapes_[touch.field] = true;
      std::vector<ir::Interval>& levels = written_on_[touch.field];
      if (touch.writes && (levels.empty() || levels.back() != stage.interval)) levels.push_back(stage.interval);
    }
  }

  const Plan& plan_;
  std::vector<bool> escapes_;
  std::vector<std::vector<ir::Interval>> written_on_;
};

}  // namespace

bool demote_to_registers(Plan& plan) {
  const EscapeAnalysis analysis(plan);
  bool changed = false;
  for (ir::FieldId id = 0; id < plan.placements.size(); ++id) {
    const ir::Field& field = plan.program.fields[id];
    if (ir::is_parameter(field.role) || !field.data_dims.empty() || !analysis.is_local(id)) continue;
    plan.placements[id] = {Storage::Register};
    changed = true;
  }
  return changed;
}

}  // namespace plumbline::codegen
