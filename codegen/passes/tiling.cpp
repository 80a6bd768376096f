#include "codegen/passes/tiling.h"

#include <set>
#include <utility>

namespace plumbline::codegen {

TilingAnalysis::TilingAnalysis(const Plan& plan, Limits limits) : plan_(plan), limits_(limits) {
  for (const Kernel& kernel : plan.kernels) {
    const std::size_t index = kernels_.size();
    auto& sweeps = kernels_.emplace_back();
    for (const Sweep& sweep : kernel.sweeps) sweeps.push_back(summarise(sweep));
    for (const Touch& touch : touches_of(kernel)) {
      lifetimes_.try_emplace(touch.field, Lifetime{index, index}).first->second.last = index;
    }
  }
}

TilingAnalysis::SweepTouches TilingAnalysis::summarise(const Sweep& sweep) const {
  SweepTouches summary;
  std::set<ir::FieldId> carried;
  for (const Stage& stage : sweep.stages) {
    for (const Touch& touch : summary.stages.emplace_back(touches_of(stage.body))) {
      if (touch.leaves_level() || !plan_.program.fields[touch.field].axes.k) carried.insert(touch.field);
    }
  }
  if (sweep.order != ir::Order::Parallel) summary.carried.assign(carried.begin(), carried.end());
  return summary;
}

bool TilingAnalysis::fits(ir::Extent halo) const {
  return std::max(halo.i_hi - halo.i_lo, halo.j_hi - halo.j_lo) <= limits_.halo_span;
}

/// Walks back through a sweep, adding to `needs`. Gives nothing if the rim outgrows the limit, as it does when each
/// level needs the neighbours of the last.
std::optional<std::vector<ir::Extent>> TilingAnalysis::reaches_of(const SweepTouches& sweep, Needs& needs) const {
  Needs at_end;
  for (const StageTouches& stage : sweep.stages) {
    for (const Touch& touch : stage) at_end[touch.field] = needs[touch.field];
  }
  for (;;) {
    Needs wanted = at_end;
    std::vector<ir::Extent> reaches(sweep.stages.size());
    for (std::size_t s = reaches.size(); s-- > 0;) {
      for (const Touch& touch : sweep.stages[s]) {
        if (touch.writes) reaches[s] = hull(reaches[s], wanted[touch.field]);
      }
      if (!fits(reaches[s])) return std::nullopt;
      for (const Touch& touch : sweep.stages[s]) {
        wanted[touch.field] = hull(wanted[touch.field], shifted(reaches[s], touch.offset));
      }
    }
    bool settled = true;
    for (const ir::FieldId id : sweep.carried) settled &= std::exchange(at_end[id], wanted[id]) == wanted[id];
    if (!settled) continue;
    for (const auto& [id, box] : wanted) needs[id] = box;
    return reaches;
  }
}

bool TilingAnalysis::place_fields(Tiling& tiling, const Needs& needs) const {
  ir::Extent halo;
  std::size_t arguments = 0;
  for (const auto& [id, box] : needs) {
    const ir::Field& field = plan_.program.fields[id];
    const Lifetime life = lifetimes_.at(id);
    const bool is_private = !ir::is_parameter(field.role) && life.first >= tiling.first && life.last < tiling.last &&
                            field.axes.i && field.axes.j;
    if (is_private) tiling.boxes[id] = box, halo = hull(halo, box);
    arguments += is_private ? 1 : 4 + field.data_dims.size();
  }
  for (std::size_t k = tiling.first; k < tiling.last; ++k) {
    for (const SweepTouches& sweep : kernels_[k]) {
      for (const StageTouches& stage : sweep.stages) {
        for (const Touch& touch : stage) {
          if (touch.writes && !tiling.boxes.contains(touch.field) && needs.at(touch.field) != ir::Extent{})
            return false;
        }
      }
    }
  }
  return fits(halo) && std::cmp_less_equal(arguments, limits_.arguments);
}

std::optional<Tiling> TilingAnalysis::tile(std::size_t first, std::size_t last) const {
  Tiling tiling{first, last};
  Needs needs;
  for (std::size_t k = last; k-- > first;) {
    for (auto sweep = kernels_[k].rbegin(); sweep != kernels_[k].rend(); ++sweep) {
      const auto reaches = reaches_of(*sweep, needs);
      if (!reaches) return std::nullopt;
      tiling.reaches.insert(tiling.reaches.end(), reaches->rbegin(), reaches->rend());
    }
  }
  std::reverse(tiling.reaches.begin(), tiling.reaches.end());
  if (!place_fields(tiling, needs)) return std::nullopt;
  return tiling;
}

Kernel apply(Plan& plan, const Tiling& tiling) {
  Kernel joined{Schedule::Tiles};
  auto reach = tiling.reaches.begin();
  for (std::size_t k = tiling.first; k < tiling.last; ++k) {
    for (const Sweep& sweep : plan.kernels[k].sweeps) {
      for (Stage& stage : joined.sweeps.emplace_back(sweep).stages) stage.reach = *reach++;
    }
  }
  for (const auto& [id, box] : tiling.boxes) plan.placements[id] = {Storage::Tile, box};
  return joined;
}

}  // namespace plumbline::codegen
