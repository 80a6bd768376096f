#include <map>

#include "codegen/flow.h"
#include "codegen/passes/passes.h"
#include "codegen/touch.h"

namespace plumbline::codegen {
namespace {

/// What the stages of one sweep do with an output.
struct Usage {
  std::vector<Stage*> stages;
  std::vector<ir::Interval> written, read_behind;  ///< Levels.
  bool fits = true, gains = false;
};

bool covers(const Plan& plan, std::vector<ir::Interval> parts, ir::Interval whole) {
  std::ranges::sort(parts, {}, &ir::Interval::start);
  for (const ir::Interval part : parts) {
    if (never_above(plan, part.start, whole.start) && part.end > whole.start) whole.start = part.end;
  }
  return never_above(plan, whole.end, whole.start);
}

void note(const Plan& plan, Stage& stage, ir::Order order, std::map<ir::FieldId, Usage>& usages) {
  const Flow flow = flow_of(stage.body);
  for (const Touch& touch : touches_of(stage.body)) {
    const ir::Field& field = plan.program.fields[touch.field];
    if (field.role != ir::Role::Field || field.axes != ir::kIJK || !field.data_dims.empty()) continue;
    Usage& usage = usages[touch.field];
    if (usage.stages.empty() || usage.stages.back() != &stage) usage.stages.push_back(&stage);
    usage.fits &= stage.range == ir::Extent{} && stage.reach == ir::Extent{} && !touch.leaves_column() &&
                  !touch.any_level && (!touch.writes || (!touch.leaves_level() && flow.written.contains(touch.field)));
    if (touch.writes) usage.written.push_back(stage.interval);
    usage.gains |= !touch.writes || std::ranges::count(usage.written, stage.interval) > 1;
  }
  for (const ir::Access& read : flow.exposed) {
    const auto usage = usages.find(read.field);
    if (usage == usages.end()) continue;
    const int k = read.offset.k;
    usage->second.fits &= order == ir::Order::Forward ? k < 0 : order == ir::Order::Backward && k > 0;
    usage->second.read_behind.push_back({stage.interval.start + k, stage.interval.end + k});
  }
}

ir::Access renamed(ir::Access access, ir::FieldId from, ir::FieldId to) {
  if (access.field == from) access.field = to;
  return access;
}

ir::ExprRef renamed(const ir::ExprRef& expr, ir::FieldId from, ir::FieldId to) {
  ir::Expr copy = *ir::map_operands(expr, [&](const ir::ExprRef& operand) { return renamed(operand, from, to); });
  if (auto* read = std::get_if<ir::Read>(&copy.node)) read->access = renamed(read->access, from, to);
  return std::make_shared<const ir::Expr>(std::move(copy));
}

ir::Body renamed(const ir::Body& body, ir::FieldId from, ir::FieldId to) {
  ir::Body result;
  for (const ir::StmtRef& stmt : body) {
    const auto rename = [&](const auto& part) { return renamed(part, from, to); };
    ir::Stmt copy = *ir::map_parts(*stmt, rename, rename);
    if (auto* assignment = std::get_if<ir::Assign>(&copy.node)) assignment->target = rename(assignment->target);
    result.push_back(std::make_shared<const ir::Stmt>(std::move(copy)));
  }
  return result;
}

/// Every read must be of an element that the sweep itself has written: in the same stage, or at an earlier level.
bool buffer_in(Plan& plan, Sweep& sweep) {
  std::map<ir::FieldId, Usage> usages;
  for (Stage& stage : sweep.stages) note(plan, stage, sweep.order, usages);
  bool changed = false;
  for (const auto& entry : usages) {
    const ir::FieldId id = entry.first;
    const Usage& usage = entry.second;
    const auto is_written = [&](ir::Interval levels) { return covers(plan, usage.written, levels); };
    if (!usage.fits || !usage.gains || usage.written.empty() || !std::ranges::all_of(usage.read_behind, is_written))
      continue;
    const ir::Field field = plan.program.fields[id];
    const ir::FieldId copy = add_temporary(plan, field.name, field.type, ir::kIJK, {Storage::Tile});
    for (Stage* stage : usage.stages) {
      const bool writes = flow_of(stage->body).written.contains(id);
      stage->body = renamed(stage->body, id, copy);
      if (writes) stage->body.push_back(assign(plan, id, read(plan, copy)));
    }
    changed = true;
  }
  return changed;
}

}  // namespace

bool buffer_outputs(Plan& plan) {
  bool changed = false;
  for (Kernel& kernel : plan.kernels) {
    if (kernel.schedule != Schedule::Tiles) continue;
    for (Sweep& sweep : kernel.sweeps) changed |= buffer_in(plan, sweep);
  }
  return changed;
}

}  // namespace plumbline::codegen
