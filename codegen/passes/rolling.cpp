#include <bit>
#include <map>

#include "codegen/passes/passes.h"
#include "codegen/touch.h"

namespace plumbline::codegen {
namespace {

constexpr int kDeepest = 8;

/// The levels that a buffer must keep for `touch`; more than `kDeepest` if none will do.
int depth_for(const Touch& touch, ir::Order order) {
  if (!touch.leaves_level()) return 1;
  const int behind = order == ir::Order::Forward ? -touch.offset.k : touch.offset.k;
  const bool trails = order != ir::Order::Parallel && !touch.writes && !touch.any_level && behind > 0;
  return trails ? std::min(behind, kDeepest) + 1 : kDeepest + 1;
}

struct Window {
  const Sweep* sweep = nullptr;
  int depth = 1;
};

std::map<ir::FieldId, Window> windows_of(const Kernel& kernel) {
  std::map<ir::FieldId, Window> windows;
  for (const Sweep& sweep : kernel.sweeps) {
    for (const Stage& stage : sweep.stages) {
      for (const Touch& touch : touches_of(stage.body)) {
        Window& window = windows.try_emplace(touch.field, Window{&sweep}).first->second;
        window.depth = std::max(window.depth, window.sweep == &sweep ? depth_for(touch, sweep.order) : kDeepest + 1);
      }
    }
  }
  return windows;
}

}  // namespace

bool roll_buffers(Plan& plan) {
  bool changed = false;
  for (const Kernel& kernel : plan.kernels) {
    for (const auto& [id, window] : windows_of(kernel)) {
      Placement& placement = plan.placements[id];
      if (placement.storage != Storage::Tile || !plan.program.fields[id].axes.k || window.depth > kDeepest) continue;
      placement.storage = Storage::Rolling;
      placement.depth = static_cast<int>(std::bit_ceil(static_cast<unsigned>(window.depth)));
      changed = true;
    }
  }
  return changed;
}

}  // namespace plumbline::codegen
