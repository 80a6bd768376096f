#include "verify/suspects/history.h"

#include <random>
#include <set>

#include "verify/judge/numbers.h"

namespace plumbline::verify::suspects {

using interp::Tape;

bool agree(const Event& a, const Event& b) { return distance_between(a.value, b.value) <= a.tolerance + b.tolerance; }

History::History(Tape tape) : tape_(std::move(tape)), tolerances_(tape_.steps.size()) {
  measure_rounding();
  const auto add = [&](Tape::Node node, const ir::Stmt* stmt, std::optional<ir::Location> location) {
    event_at_[node] = events.size();
    events.push_back({node, stmt, std::move(location), tape_.steps[node].value, tolerances_[node]});
  };
  for (Tape::Store& store : tape_.stores) add(store.node, store.stmt, std::move(store.location));
  for (const Tape::Mark& mark : tape_.marks) {
    if (std::holds_alternative<ir::If>(mark.stmt->node) || std::holds_alternative<ir::While>(mark.stmt->node))
      add(mark.node, mark.stmt, std::nullopt);
  }
  for (std::size_t node = 1; node < tape_.steps.size(); ++node) {
    if (std::isfinite(tape_.steps[node].value)) values_.emplace_back(tape_.steps[node].value, tolerances_[node]);
  }
  std::ranges::sort(values_);
}

/// Gives each rounding an error of random sign, and follows those to first order.
void History::measure_rounding() {
  constexpr int kSamples = 4;
  constexpr double kSpreads = 32;
  std::minstd_rand signs;
  std::vector<double> errors(tape_.steps.size());
  for (int sample = 0; sample < kSamples; ++sample) {
    for (std::size_t node = 1; node < errors.size(); ++node) {
      const Tape::Step& step = tape_.steps[node];
      const double unit = step.kind == Tape::Step::Kind::Rounds64   ? 0x1p-53
                          : step.kind == Tape::Step::Kind::Rounds32 ? 0x1p-24
                                                                    : 0;
      const double error =
          step.da * errors[step.a] + step.db * errors[step.b] + (signs() % 2 == 0 ? unit : -unit) * step.value;
      errors[node] = std::isfinite(error) ? error : 0;
      tolerances_[node] =
          std::fmax(tolerances_[node], kSpreads * std::fmax(std::abs(errors[node]), unit * std::abs(step.value)));
    }
  }
}

const Event* History::event_at(Tape::Node node) const {
  const auto found = event_at_.find(node);
  return found == event_at_.end() ? nullptr : &events[found->second];
}

History::Sources History::sources_of(Tape::Node node) const {
  // In Fortran each earlier test that may write an array counts for all of it, and the latest are enough.
  constexpr std::size_t kMostTests = 16;
  Sources sources;
  std::map<Tape::Node, bool, std::greater<>> open;  // With whether it is an operand.
  const auto follow = [&](Tape::Node from, bool is_operand) {
    const Tape::Step& step = tape_.steps[from];
    const bool chooses = step.kind == Tape::Step::Kind::Choice;
    if (step.a != 0) open[step.a] |= is_operand && (!chooses || step.da != 0);
    if (step.b != 0) open[step.b] |= is_operand && !chooses;
  };
  for (follow(node, true); !open.empty();) {
    const auto [next, is_operand] = *open.begin();
    open.erase(open.begin());
    if (!is_operand && sources.tests.size() >= kMostTests) continue;
    const Event* event = event_at(next);
    if (event) (event->location ? sources.stores : sources.tests).push_back(event);
    const bool is_value = event ? event->location.has_value() : tape_.steps[next].kind == Tape::Step::Kind::Given;
    if (is_value && is_operand)
      sources.operands.push_back({next, nullptr, {}, tape_.steps[next].value, tolerances_[next]});
    if (!is_value) follow(next, is_operand && !event);
  }
  return sources;
}

bool History::has_computed(const Event& other) const {
  const auto at = std::ranges::lower_bound(values_, other.value, {}, [](const auto& each) { return each.first; });
  const auto is_it = [&](const auto& each) { return agree({.value = each.first, .tolerance = each.second}, other); };
  return (at != values_.end() && is_it(*at)) || (at != values_.begin() && is_it(*(at - 1)));
}

}  // namespace plumbline::verify::suspects
