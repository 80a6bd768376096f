#include <unordered_map>
#include <utility>

#include "codegen/passes/passes.h"
#include "codegen/touch.h"

namespace plumbline::codegen {
namespace {

using ir::Order;

struct LevelTouch {
  Touch touch;
  ir::Interval interval;
  bool operator==(const LevelTouch&) const = default;

  [[nodiscard]] ir::Interval levels() const { return {interval.start + touch.offset.k, interval.end + touch.offset.k}; }
};
using TouchesByField = std::unordered_map<ir::FieldId, std::vector<LevelTouch>>;

void add_touches(TouchesByField& touches, const Sweep& sweep) {
  for (const Stage& stage : sweep.stages) {
    for (const Touch& touch : touches_of(stage.body)) {
      std::vector<LevelTouch>& known = touches[touch.field];
      const LevelTouch placed{touch, stage.interval};
      if (std::find(known.begin(), known.end(), placed) == known.end()) known.push_back(placed);
    }
  }
}

/// Whether `first` still comes before `second`, wherever they meet, once both are in one loop of this order.
bool stays_ordered(const Plan& plan, const LevelTouch& first, const LevelTouch& second, Order order) {
  if (!first.touch.writes && !second.touch.writes) return true;
  if (order == Order::Forward && never_above(plan, first.interval.end + -1, second.interval.start)) return true;
  if (order == Order::Backward && never_above(plan, second.interval.end + -1, first.interval.start)) return true;
  if (!plan.program.fields[first.touch.field].axes.k || first.touch.any_level || second.touch.any_level) return false;
  if (disjoint(plan, first.levels(), second.levels())) return true;

  // `second` meets an element this many levels above the level at which `first` does.
  const int distance = first.touch.offset.k - second.touch.offset.k;
  return order == Order::Forward ? distance >= 0 : order == Order::Backward ? distance <= 0 : distance == 0;
}

bool stays_ordered(const Plan& plan, const TouchesByField& earlier, const TouchesByField& later, Order order) {
  for (const auto& [id, seconds] : later) {
    const auto firsts = earlier.find(id);
    if (firsts == earlier.end()) continue;
    for (const LevelTouch& first : firsts->second) {
      for (const LevelTouch& second : seconds) {
        if (!stays_ordered(plan, first, second, order)) return false;
      }
    }
  }
  return true;
}

std::optional<Order> common_order(const Plan& plan, Order first, const TouchesByField& earlier, const Sweep& second) {
  TouchesByField later;
  add_touches(later, second);
  for (const Order order : {Order::Parallel, Order::Forward, Order::Backward}) {
    const auto accepts = [&](Order own) { return own == order || own == Order::Parallel; };
    if (accepts(first) && accepts(second.order) && stays_ordered(plan, earlier, later, order)) return order;
  }
  return std::nullopt;
}

enum class Round : std::uint8_t { SameLevels, Parallel, Any };

bool joins_in(Round round, Order order, const Sweep& first, const Sweep& second) {
  if (round == Round::Any) return true;
  return order == Order::Parallel &&
         (round == Round::Parallel || first.stages.back().interval == second.stages.front().interval);
}

bool fuse_in(const Plan& plan, Kernel& kernel, Round round) {
  std::vector<Sweep> fused;
  TouchesByField touches;
  for (const Sweep& sweep : kernel.sweeps) {
    const auto order = fused.empty() ? std::nullopt : common_order(plan, fused.back().order, touches, sweep);
    if (order && joins_in(round, *order, fused.back(), sweep)) {
      fused.back().order = *order;
      fused.back().stages.insert(fused.back().stages.end(), sweep.stages.begin(), sweep.stages.end());
    } else {
      fused.push_back(sweep);
      touches.clear();
    }
    add_touches(touches, sweep);
  }
  return std::exchange(kernel.sweeps, fused).size() > fused.size();
}

}  // namespace

/// The statements of a block join each other first. Otherwise a sweep would draw the first of the next block away from
/// their readers, and their temporaries out of registers.
bool fuse_sweeps(Plan& plan) {
  bool changed = false;
  for (Kernel& kernel : plan.kernels) {
    for (const Round round : {Round::SameLevels, Round::Parallel, Round::Any}) changed |= fuse_in(plan, kernel, round);
  }
  return changed;
}

}  // namespace plumbline::codegen
