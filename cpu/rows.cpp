#include "cpu/rows.h"

#include <bit>
#include <map>

#include "ir/opt/touch.h"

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
Windows set_leads(opt::Sweep& sweep) {
  Windows touched, written;
  for (auto stage = sweep.stages.rbegin(); stage != sweep.stages.rend(); ++stage) {
    const std::vector<opt::Touch> touches = opt::touches_of(stage->body);
    std::optional<int> lead;
    for (const opt::Touch& touch : touches) {
      const Windows& later = touch.writes ? touched : written;
      const auto window = later.find(touch.field);
      if (window == later.end()) continue;
      const int least = window->second.last - touch.offset.j;
      lead = std::max(lead.value_or(least), least);
    }
    stage->lead = lead.value_or(0);
    for (const opt::Touch& touch : touches) {
      widen(touched, touch.field, stage->lead + touch.offset.j);
      if (touch.writes) widen(written, touch.field, stage->lead + touch.offset.j);
    }
  }
  return touched;
}

/// All rows share the elements of a field without a J axis.
bool writes_only_rows(const opt::Plan& plan, const opt::Sweep& sweep) {
  return std::ranges::all_of(sweep.stages, [&](const opt::Stage& stage) {
    return std::ranges::none_of(opt::touches_of(stage.body), [&](const opt::Touch& touch) {
      return touch.writes && !plan.program.fields[touch.field].axes.j;
    });
  });
}

}  // namespace

bool interleave_rows(opt::Plan& plan) {
  bool changed = false;
  for (opt::Kernel& kernel : plan.kernels) {
    for (opt::Sweep& sweep : kernel.sweeps) {
      if (kernel.schedule != opt::Schedule::Tiles || sweep.stages.size() < 2 || !writes_only_rows(plan, sweep))
        continue;
      for (const auto& [id, window] : set_leads(sweep)) {
        opt::Placement& placement = plan.placements[id];
        if (placement.storage != opt::Storage::Rolling || placement.depth > 1) continue;
        placement.rows = static_cast<int>(std::bit_ceil(static_cast<unsigned>(window.last - window.first + 1)));
      }
      sweep.by_rows = changed = true;
    }
  }
  return changed;
}

}  // namespace plumbline::cpu
