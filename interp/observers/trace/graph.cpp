#include "interp/observers/trace/graph.h"

#include <fmt/format.h>

#include "ir/walk.h"

namespace plumbline::interp {
namespace {

constexpr std::size_t kMostNodes = 1 << 24, kMostEvents = 1 << 20;

}  // namespace

Graph::Node Graph::add(std::pair<Node, Node> sources) {
  if (sources_.size() == kMostNodes || events_.size() + losses_.size() >= kMostEvents) {
    throw InputError({program_.pos,
                      fmt::format("this {} depends on more than {} stores or {} operations, which is too many "
                                  "to explain",
                                  program_.routine ? "call" : "column", kMostEvents, kMostNodes),
                      program_.routine ? "give it fewer columns" : "use a smaller domain", "limit"});
  }
  sources_.push_back(sources);
  return static_cast<Node>(sources_.size() - 1);
}

Graph::Node Graph::with_loss(Node source, Loss loss) {
  return losses_.emplace(add({source, 0}), std::move(loss)).first->first;
}

Graph::Node Graph::with_store(Node source, const Place& place, const ir::Stmt& stmt, Scalar value, ir::Location name) {
  TraceStep step{&stmt, place.field, place.point, place.component, program_.fields[place.field].type, value};
  step.location = std::move(name);
  return events_.emplace(add({source, 0}), Event{std::move(step), counts_[key_of(place, stmt)]++}).first->first;
}

void Graph::add_doubt(Node source, const ir::Stmt& stmt, ir::Index3 point, Scalar value, Loss loss) {
  const Node marked = with_loss(source, std::move(loss));
  events_.emplace(add({marked, 0}), Event{{.stmt = &stmt, .point = point, .ieee = value}});
}

void Graph::reach(Node from, std::vector<bool>& reached) const {
  for (std::vector<Node> open{from}; !open.empty();) {
    const Node node = open.back();
    open.pop_back();
    if (reached[node]) continue;
    reached[node] = true;
    open.insert(open.end(), {sources_[node].first, sources_[node].second});
  }
}

/// A doubtful test counts if its statement may write, at its point, what a later step of the slice reads.
void Graph::reach_doubts(const Place& target, std::vector<bool>& reached) const {
  using Spot = std::tuple<ir::FieldId, std::int64_t, std::int64_t, std::int64_t>;
  const auto spot_of = [&](ir::FieldId field, ir::Index3 at, ir::Offset by) -> Spot {
    return {field, at.i + by.i, at.j + by.j, program_.fields[field].axes.k ? at.k + by.k : 0};
  };
  std::set<Spot> needed{spot_of(target.field, target.point, {})};
  std::map<const ir::Stmt*, std::vector<ir::Use>> uses;
  for (auto event = events_.rbegin(); event != events_.rend(); ++event) {
    const TraceStep& step = event->second.step;
    if (step.field && !reached[event->first]) continue;
    if (!uses.contains(step.stmt)) uses[step.stmt] = ir::uses_of(*step.stmt);
    const auto spot = [&](const ir::Use& use) { return spot_of(use.access.field, step.point, use.access.offset); };
    for (const ir::Use& use : uses[step.stmt]) {
      if (step.field && !use.writes) needed.insert(spot(use));
      if (!step.field && use.writes && needed.contains(spot(use))) reach(event->first, reached);
    }
  }
}

/// Those between `event` and the stores that it reads.
std::vector<Loss> Graph::losses_of(Node event, std::vector<bool>& reported) const {
  std::vector<Loss> losses;
  for (std::vector<Node> open{sources_[event].first}; !open.empty();) {
    const Node node = open.back();
    open.pop_back();
    if (reported[node] || events_.contains(node)) continue;
    reported[node] = true;
    if (const auto loss = losses_.find(node); loss != losses_.end()) losses.insert(losses.begin(), loss->second);
    open.insert(open.end(), {sources_[node].first, sources_[node].second});
  }
  return losses;
}

Trace Graph::slice(Node last, const Place& target) const {
  std::vector<bool> reached(sources_.size()), reported(sources_.size());
  reach(last, reached);
  reach_doubts(target, reached);
  Trace trace;
  const auto add_step = [&](Node node, const Event& event) {
    const TraceStep& step = event.step;
    if (step.field) {
      trace.stores[{key_of({*step.field, step.point, step.component}, *step.stmt), event.earlier}] = trace.steps.size();
    }
    trace.steps.push_back(step);
    trace.steps.back().losses = losses_of(node, reported);
  };
  for (const auto& [node, event] : events_) {
    if (reached[node] && node != last) add_step(node, event);
  }
  if (events_.contains(last)) add_step(last, events_.at(last));
  return trace;
}

}  // namespace plumbline::interp
