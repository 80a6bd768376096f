// Statements need not correspond, so values are matched. From a wrong output each side is followed back through the
// values that the other lacks; one that it only computes in another way is hidden behind the next that both have.
#include "verify/suspects/parting.h"

#include <cmath>
#include <set>

#include "support/text.h"
#include "verify/diagnosis/causes.h"
#include "verify/suspects/columns.h"
#include "verify/suspects/history.h"
#include "verify/suspects/sites.h"
#include "verify/suspects/suspects.h"

namespace plumbline::verify {
namespace {

using suspects::Event;
using suspects::History;
using Events = std::vector<const Event*>;

/// One column of one source.
struct Side {
  ir::Program program;
  suspects::Column column;
  std::optional<History> history;
  std::map<std::string, Events> by_name;
  std::function<std::string(const std::string&)> common_name;
  Events astray;  ///< The stores on the way to the output that the other side lacks, the earliest first.

  Side(const Judge& judge, ir::Element element, std::function<std::string(const std::string&)> naming)
      : program(suspects::unshared(judge.program())), common_name(std::move(naming)) {
    const suspects::ColumnFinder finder(program, judge.call(), judge.ieee(), judge.coverage().stores, judge.limits());
    const std::optional<std::int64_t> number = finder.number_of(element);
    if (!number) return;
    column = finder.column(*number);
    column.fit(program);
    std::optional<interp::Tape> tape = interp::run_taped(program, column.call_within(judge.call()),
                                                         {column.flags, column.elements, {}, true}, judge.limits());
    if (!tape) throw InputError({program.pos, "one column of this is too long to follow", "use fewer points", "limit"});
    for (const Event& event : history.emplace(std::move(*tape)).events) {
      if (event.location) by_name[name_of(event)].push_back(&event);
    }
  }

  [[nodiscard]] std::string name_of(const Event& event) const { return common_name(event.location->field); }

  /// 0 if it is not written.
  [[nodiscard]] interp::Tape::Node node_of(ir::Element whole) const {
    for (std::size_t n = 0; history && n < column.elements.size(); ++n) {
      if (column.elements[n].field == whole.field && column.indices[n] == whole.index)
        return history->tape().results[n];
    }
    return 0;
  }
};

bool has_value_of(const Side& side, const Event& event, const Side& owner) {
  const auto named = side.by_name.find(owner.name_of(event));
  const auto agrees = [&](const Event* other) { return agree(*other, event); };
  if (named == side.by_name.end()) {
    const bool is_trivial = event.tolerance == 0;
    return is_trivial || (side.history && side.history->has_computed(event));
  }
  Events there = named->second;
  std::erase_if(there, [&](const Event* other) { return other->location->position != event.location->position; });
  const bool is_comparable = side.program.language == owner.program.language && !event.location->position.empty();
  if (is_comparable && !there.empty()) return std::ranges::any_of(there, agrees);
  return std::ranges::any_of(named->second, agrees) || (event.tolerance > 0 && side.history->has_computed(event));
}

void find_astray(Side& side, interp::Tape::Node output, const Side& other) {
  if (output == 0) return;
  const Event* last = side.history->event_at(output);
  Events open = last && last->location ? Events{last} : side.history->sources_of(output).stores;
  std::set<const Event*> seen(open.begin(), open.end());
  while (!open.empty()) {
    side.astray.push_back(open.back());
    open.pop_back();
    for (const Event* source : side.history->sources_of(side.astray.back()->node).stores) {
      if (seen.insert(source).second && !has_value_of(other, *source, side)) open.push_back(source);
    }
  }
  constexpr std::size_t kMostAstray = 300;
  std::ranges::sort(side.astray, {}, &Event::node);
  side.astray.resize(std::min(side.astray.size(), kMostAstray));
}

/// An event, with what it was made of.
struct Made {
  const Event* event;
  History::Sources sources;
};

double share_of_operands(const Made& a, const Made& b) {
  const auto found_in = [](const Made& from, const Made& in) {
    return std::ranges::count_if(from.sources.operands, [&](const Event& operand) {
      return std::ranges::any_of(in.sources.operands, [&](const Event& other) { return agree(operand, other); });
    });
  };
  const auto all = static_cast<double>(a.sources.operands.size() + b.sources.operands.size());
  return all == 0 ? 1 : static_cast<double>(found_in(a, b) + found_in(b, a)) / all;
}

/// The stores that are astray; then what those read, of which one may only seem to be shared, as a zero does.
std::vector<Made> candidates_of(const Side& side) {
  std::vector<Made> made;
  std::set<const Event*> seen(side.astray.begin(), side.astray.end());
  for (const Event* event : side.astray) made.push_back({event, side.history->sources_of(event->node)});
  for (std::size_t n = 0; n < side.astray.size(); ++n) {
    for (const Event* source : Events(made[n].sources.stores)) {
      if (seen.insert(source).second) made.push_back({source, side.history->sources_of(source->node)});
    }
  }
  return made;
}

struct Pair {
  const Made *own = nullptr, *other = nullptr;
  double likeness = 0;
};

/// The earliest store that is astray, and has the name, the operands or nearly the value of one that differs from it.
Pair first_pair(const Side& side, const std::vector<Made>& own, const Side& other_side,
                const std::vector<Made>& others) {
  constexpr double kAlike = 0.75;
  Pair best;
  for (std::size_t n = 0; n < side.astray.size() && best.likeness < kAlike; ++n) {
    for (std::size_t m = 0; m < others.size(); ++m) {
      const Event &a = *own[n].event, &b = *others[m].event;
      const bool is_named_alike = side.name_of(a) == other_side.name_of(b), is_astray = m < other_side.astray.size();
      if (agree(a, b) || (!is_astray && !is_named_alike)) continue;
      const bool is_there = is_named_alike && a.location->position == b.location->position;
      const bool is_near = std::abs(a.value - b.value) < 0.05 * std::abs(a.value);
      const double likeness = (is_near && !is_named_alike ? 0.4 : 0) + share_of_operands(own[n], others[m]) +
                              (is_named_alike ? 0.75 : 0) + (is_there ? 0.5 : 0) + (is_astray ? 0.01 : -0.25);
      if (likeness > best.likeness) best = {&own[n], &others[m], likeness};
    }
  }
  return best;
}

bool has_operand(const Made& made, const Event& operand) {
  return std::ranges::any_of(made.sources.operands, [&](const Event& own) { return agree(own, operand); });
}

/// `part` may be no more than a factor or a term of `whole`, stored apart. Then this is the store that finishes it.
const Made* completion_of(const Made& part, const std::vector<Made>& beside, const Made& whole) {
  const double ratio = part.event->value / whole.event->value;
  const auto is_in_whole = [&](const Event& operand) { return has_operand(whole, operand); };
  if ((ratio > 0.5 && ratio < 2) || !std::ranges::all_of(part.sources.operands, is_in_whole)) return &part;
  std::vector<Event> lacking = whole.sources.operands;
  std::erase_if(lacking, [&](const Event& operand) { return has_operand(part, operand); });
  const auto found = std::ranges::find_if(beside, [&](const Made& later) {
    return std::ranges::count(later.sources.stores, part.event) > 0 &&
           std::ranges::all_of(lacking, [&](const Event& operand) { return has_operand(later, operand); });
  });
  return lacking.empty() || found == beside.end() ? &part : &*found;
}

/// Two tests of the same values that came out differently, of which one guards `made`.
std::pair<const Event*, const Event*> parted_tests(const Side& side, const Made& made, const Side& other_side,
                                                   const std::vector<Made>& others) {
  std::set<const Event*> tests;
  for (const Made& other : others) tests.insert(other.sources.tests.begin(), other.sources.tests.end());
  std::pair<const Event*, const Event*> earliest;
  for (const Event* test : made.sources.tests) {
    const Made own{test, side.history->sources_of(test->node)};
    const Event* parted = nullptr;
    bool is_shared = own.sources.operands.empty();
    for (const Event* other : tests) {
      if (is_shared || share_of_operands(own, {other, other_side.history->sources_of(other->node)}) < 1) continue;
      is_shared = other->value == test->value, parted = other;
    }
    if (parted && !is_shared) earliest = {test, parted};
  }
  return earliest;
}

std::optional<PartingValue> told(const Event* event) {
  return event ? std::optional(PartingValue{event->stmt->pos, event->location, event->value}) : std::nullopt;
}

std::pair<const Event*, const Event*> parting_of(const Side& a, const Side& b) {
  if (a.astray.empty() || b.astray.empty())
    return {a.astray.empty() ? nullptr : a.astray.back(), b.astray.empty() ? nullptr : b.astray.back()};
  const std::vector<Made> as = candidates_of(a), bs = candidates_of(b);
  const Pair forwards = first_pair(a, as, b, bs), backwards = first_pair(b, bs, a, as);
  Pair pair = forwards.own ? forwards : Pair{as.data(), bs.data()};
  if (backwards.own && backwards.other->event->node < pair.own->event->node) pair = {backwards.other, backwards.own};
  if (a.name_of(*pair.own->event) != b.name_of(*pair.other->event))
    pair = {completion_of(*pair.own, as, *pair.other), completion_of(*pair.other, bs, *pair.own)};
  const bool is_one_statement = share_of_operands(*pair.own, *pair.other) == 1 && !pair.own->sources.operands.empty();
  if (const auto tests = parted_tests(a, *pair.own, b, bs); tests.first && !is_one_statement) return tests;
  if (const auto tests = parted_tests(b, *pair.other, a, as); tests.first && !is_one_statement)
    return {tests.second, tests.first};
  return {pair.own->event, pair.other->event};
}

}  // namespace

Comparison compare_sources(Judge& judge, const Counterpart& other, Criteria criteria) {
  const Judge others(other.subject.parsed.program, other.subject.call, judge.limits());
  const data::DataFile actual{{other.results_as_own(others.ieee(), judge.ieee()), {}, other.subject.path}};
  for (const auto& output : criteria.standard.outputs.empty() ? actual.values.arrays : Arrays())
    criteria.standard.outputs.insert(output.first);
  Comparison comparison{judge_by_proof_first(judge, {}, actual, criteria)};
  std::vector<FieldReport>& fields = comparison.result.judgement->fields;
  if (fields.empty()) return comparison;
  put_causes_first(judge.program(), fields);

  ir::Element element = fields.front().worst.element;
  Side own(judge, element, lower_case);
  // The earliest wrong point of the column has the shortest way.
  interp::Tape::Node earliest = own.node_of(element);
  for (const FieldReport& field : fields) {
    for (std::size_t n = 0; field.verdict == fields.front().verdict && n < own.column.elements.size(); ++n) {
      const ir::Element each{own.column.elements[n].field, own.column.indices[n]};
      const interp::Tape::Node node = own.history->tape().results[n];
      if (each.field == field.worst.element.field && field.elements[each.index] && node != 0 && node < earliest)
        element = each, earliest = node;
    }
  }
  const ir::Element others_element = other.element_for(judge.program(), judge.call(), element);
  Side theirs(others, others_element, [&](const std::string& name) { return other.own_name_of(name); });
  find_astray(own, earliest, theirs), find_astray(theirs, theirs.node_of(others_element), own);
  const auto [first, second] = parting_of(own, theirs);
  comparison.own = told(first), comparison.other = told(second);
  return comparison;
}

}  // namespace plumbline::verify
