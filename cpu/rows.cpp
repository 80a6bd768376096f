#include "cpu/rows.h"

#include <bit>
#include <map>

#include "codegen/touch.h"

namespace plumbline::cpu {
namespace {

/// The rows of a field that are touched in one turn, counted from the turn's own.
struct Window {
  int first = 0, last = 0;
};
using Windows = std::map<ir::FieldId, Window>;

void widen(Windows& windows, ir::FieldId id, int row) {
  Window& window = windows.try_emplace(id, Window{row, row}).first->second;
  window = {std::min(window.first, row), std::max(window.last, row)};
}

/// Of two stages that touch a row, and one writes it, the first must get there no later than the second.
Windows set_leads(codegen::Sweep& sweep) {
  Windows touched, written;
  for (auto stage = sweep.stages.rbegin(); stage != sweep.stages.rend(); ++stage) {
    const std::vector<codegen::Touch> touches = codegen::touches_of(stage->body);
    std::optional<int> lead;
    for (const codegen::Touch& touch : touches) {
      const Windows& later = touch.writes ? touched : written;
      const auto window = later.find(touch.field);
      if (window == later.end()) continue;
      const int least = window->second.last - touch.offset.j;
      lead = std::max(lead.value_or(least), least);
    }
    stage->lead = lead.value_or(0);
    for (const codegen::Touch& touch : touches) {
      widen(touched, touch.field, stage->lead + touch.offset.j);
      if (touch.writes) widen(written, touch.field, stage->lead + touch.offset.j);
    }
  }
  return touched;
}

/// All rows share the elements of a field without a J axis.
bool writes_only_rows(const codegen::Plan& plan, const codegen::Sweep& sweep) {
  return std::ranges::all_of(sweep.stages, [&](const codegen::Stage& stage) {
    return std::ranges::none_of(codegen::touches_of(stage.body), [&](const codegen::Touch& touch) {
      return touch.writes && !plan.program.fields[touch.field].axes.j;
    });
  });
}

}  // namespace

bool interleave_rows(codegen::Plan& plan) {
  bool changed = false;
  for (codegen::Kernel& kernel : plan.kernels) {
    for (codegen::Sweep& sweep : kernel.sweeps) {
      if (kernel.schedule != codegen::Schedule::Tiles || sweep.stages.size() < 2 || !writes_only_rows(plan, sweep))
        continue;
      for (const auto& [id, window] : set_leads(sweep)) {
        codegen::Placement& placement = plan.placements[id];
        if (placement.storage != codegen::Storage::Rolling || placement.depth > 1) continue;
        placement.rows = static_cast<int>(std::bit_ceil(static_cast<unsigned>(window.last - window.first + 1)));
      }
      sweep.by_rows = changed = true;
    }
  }
  return changed;
}

}  // namespace plumbline::cpu
