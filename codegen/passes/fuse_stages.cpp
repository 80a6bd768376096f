#include <set>

#include "codegen/passes/passes.h"
#include "codegen/touch.h"

namespace plumbline::codegen {
namespace {

/// A compiler's time grows faster than the body of a loop.
constexpr std::size_t kLongestStage = 128, kMostParameters = 32;

/// What makes the points of a stage depend on each other, if one field is in both sets.
struct Footprint {
  std::set<ir::FieldId> written, read_at_offset, parameters;

  void add(const Plan& plan, const Stage& stage) {
    for (const Touch& touch : touches_of(stage.body)) {
      if (plan.program.fields[touch.field].role == ir::Role::Field) parameters.insert(touch.field);
      if (touch.writes) written.insert(touch.field);
      if (touch.leaves_column()) read_at_offset.insert(touch.field);
    }
  }

  [[nodiscard]] bool conflicts_with(const Stage& stage) const {
    const std::vector<Touch> touches = touches_of(stage.body);
    return std::any_of(touches.begin(), touches.end(), [&](const Touch& touch) {
      return (touch.writes && read_at_offset.contains(touch.field)) ||
             (touch.leaves_column() && written.contains(touch.field));
    });
  }
};

bool same_points(const Stage& a, const Stage& b) {
  return a.interval == b.interval && a.range == b.range && a.reach == b.reach;
}

bool fuse(const Plan& plan, Sweep& sweep) {
  std::vector<Stage> fused;
  Footprint footprint;
  for (const Stage& stage : sweep.stages) {
    if (!fused.empty() && same_points(fused.back(), stage) && fused.back().body.size() < kLongestStage &&
        footprint.parameters.size() < kMostParameters && !footprint.conflicts_with(stage)) {
      fused.back().body.insert(fused.back().body.end(), stage.body.begin(), stage.body.end());
    } else {
      fused.push_back(stage);
      footprint = {};
    }
    footprint.add(plan, stage);
  }
  const bool changed = fused.size() < sweep.stages.size();
  sweep.stages = std::move(fused);
  return changed;
}

}  // namespace

bool fuse_stages(Plan& plan) {
  bool changed = false;
  for (Kernel& kernel : plan.kernels) {
    for (Sweep& sweep : kernel.sweeps) changed |= fuse(plan, sweep);
  }
  return changed;
}

}  // namespace plumbline::codegen
