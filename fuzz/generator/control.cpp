// Branches, regions and loops. Every body ends by storing what it computed in an outlet that outlives it, and every
// loop has a counter or a shrinking residual that nothing else writes.
#include <fmt/format.h>

#include "fuzz/generator/access.h"
#include "fuzz/generator/expressions.h"
#include "fuzz/generator/statements.h"

namespace plumbline::fuzz::generator {
namespace {

/// Indents what is written while it lives, and then forgets the locals that were declared.
class Nested {
 public:
  explicit Nested(Draft& draft) : draft_(draft), outer_(draft.scope) { ++draft.scope.depth; }
  Nested(const Nested&) = delete;
  ~Nested() { draft_.scope = std::move(outer_); }

  [[nodiscard]] std::size_t first_local() const { return outer_.locals.size(); }

 private:
  Draft& draft_;
  Scope outer_;
};

/// A float that may be written in the statement to come: a mutable one, or a new one that is hidden until then.
Variable& choose_outlet(Draft& draft) {
  if (chance(45)) {
    Variable* found =
        pick(draft, [&](const Variable& variable) { return is_float(variable.type) && is_writable(draft, variable); });
    if (!found && !draft.scope.closed && !draft.scope.wide && draft.wants(Feature::InPlace, 40)) {
      found = &add_state(draft);
    }
    if (found) return claim(draft, *found), *found;
    return define(draft, real(draft, between(0, 1)), Kind::Mutable);
  }
  const Value start = chance(50) ? real(draft, 0) : draft.constant(0, draft.any_float_type());
  Variable& sum = define(draft, start);
  sum.hidden = true;
  return sum;
}

/// Stores in `outlet` what the body has computed. The body runs at most `rounds` times.
void drain(Draft& draft, Variable& outlet, const Nested& body, int rounds) {
  if (outlet.kind == Kind::Mutable) return update(draft, outlet, body.first_local());
  const Value term = gather(draft, right_hand_side(draft), body.first_local());
  const bool subtracts = chance(25);
  draft.add_store(outlet.name, subtracts ? "-=" : "+=", term);
  Value sum{"", outlet.type, outlet.range};
  for (int round = 0; round < rounds; ++round) {
    sum = subtracts ? sum - term : sum + term;
    outlet.range = hull(outlet.range, sum.range);
  }
}

void add_some_statements(Draft& draft) {
  for (int n = one_of({0, 0, 1, 1, 1, 2}); n > 0 && draft.room() > 1; --n) add_statement(draft);
}

/// Every arm assigns a temporary that had no value before.
void add_choice(Draft& draft, int arms) {
  Variable& chosen = draft.add_local({"", Kind::Fixed});
  chosen.hidden = true;
  for (int arm = 0; arm < arms; ++arm) {
    draft.add_line(arm + 1 == arms ? "else:"
                                   : fmt::format("{} {}:", arm == 0 ? "if" : "elif", condition(draft, 1).text));
    const Nested body(draft);
    draft.scope.masked = true;
    if (arm == 0 || chance(30)) add_some_statements(draft);
    const Value value = gather(draft, right_hand_side(draft), body.first_local());
    draft.add_store(chosen.name, "=", value);
    if (arm == 0) chosen.type = value.type, chosen.range = value.range;
    chosen.range = hull(chosen.range, value.range);
  }
  if (!chosen.range.sharp()) chosen.range.noise += chosen.range.magnitude();
  chosen.hidden = false;
  chosen.unread = true;
}

std::string any_span(Draft& draft, char axis) {
  const std::string first = fmt::format("{}[0]", axis), last = fmt::format("{}[-1]", axis);
  // On one column, a region at one edge of an extended statement would reach past the other edge.
  if (draft.scope.wide) draft.least_width = 2;
  if (draft.scope.wide && chance(15)) return one_of({":" + first + " + 1", last + ":"});
  return one_of({first, last, first + " + 1", last + " - 1", ":" + first + " + 2",
                 last + " - 1:", first + " + 1:", ":" + last, first + ":" + last + " + 1"});
}

std::string any_region(Draft& draft) {
  const int restricted = one_of({0, 1, 0, 1, 2});
  const std::string i = restricted == 1 ? ":" : any_span(draft, 'I');
  const std::string j = restricted == 0 ? ":" : any_span(draft, 'J');
  return fmt::format("region[{}, {}]", i, j);
}

/// An input whose one data dimension a loop can walk, or null.
Variable* any_series(Draft& draft) {
  if (draft.scope.closed || !draft.allows(Feature::DataDims) || !draft.wants(Feature::RuntimeIndex, 45)) return nullptr;
  Variable* found = pick(draft, [](const Variable& variable) {
    return variable.kind == Kind::Input && variable.data_dims.size() == 1 && variable.data_dims.front() > 1;
  });
  return found ? found
               : &draft.add_parameter({"", Kind::Input, draft.any_float_type(), kSigned, ir::kIJK, {between(2, 4)}});
}

/// What a loop has in common with any other: at most `rounds` rounds, counted from 0.
struct Loop {
  Variable& outlet;
  Variable* series;
  int rounds;

  /// A bound of at most `rounds`, the same everywhere or not.
  [[nodiscard]] Value bound(Draft& draft) const {
    return chance(50) ? index_in(draft, 0, rounds) : draft.whole(rounds);
  }

  void begin_body(Draft& draft, Variable& counter) const {
    ++draft.scope.loops;
    counter.unread = true;
    if (!series) return;
    // Past the last round this index is out of range, so a backend must not load it ahead or unmasked.
    const Value element = read_element(draft, *series, counter.name);
    counter.unread = false;
    define(draft, real(draft, 0) * element);
  }
};

void add_for(Draft& draft, const Loop& loop) {
  const bool may_vary = draft.allows(Feature::RuntimeBound);
  const Value bound = may_vary ? loop.bound(draft) : draft.whole(loop.rounds);
  const std::string last = (bound - draft.whole(1)).text;
  std::string range =
      one_of({bound.text, bound.text, last + ", -1, -1", "0, " + bound.text + ", 2", last + ", -1, -2"});
  if (may_vary && chance(20)) {
    const Value start = index_in(draft, 0, 1);
    const Value step = index_in(draft, 1, 2);
    range = fmt::format("{}, {}, {}", is_same(start, bound) ? "0" : start.text, bound.text, step.text);
  }
  const Nested body(draft);
  // The counter's type follows the bounds; claiming the widest would hide an overflow of the narrowest.
  Variable& counter = draft.add_local({"", Kind::Fixed, Type::Int8, {0, loop.rounds - 1.0}});
  --draft.scope.depth;
  draft.add_line(fmt::format("for {} in range({}):", counter.name, range));
  ++draft.scope.depth;
  loop.begin_body(draft, counter);
  add_some_statements(draft);
  if (chance(12)) {
    draft.add_store(counter.name, "+=", draft.whole(2));
    counter.range.lo += 2, counter.range.hi += 2;
    counter.unread = true;
  }
  drain(draft, loop.outlet, body, loop.rounds);
}

void add_counted_while(Draft& draft, const Loop& loop) {
  const bool down = chance(30);
  Variable& counter = define(draft, down ? loop.bound(draft) : draft.whole(0));
  counter.range = {0, static_cast<double>(loop.rounds)};
  counter.unread = false;
  counter.hidden = true;
  const Value count{counter.name, counter.type, counter.range};
  Value test = down ? relation(count, ">", draft.whole(0)) : relation(count, "<", loop.bound(draft));
  counter.hidden = false;
  if (chance(30)) test = relation(test, "and", condition(draft, 1));
  draft.add_line(fmt::format("while {}:", test.text));

  const Nested body(draft);
  const auto advance = [&] {
    draft.add_store(counter.name, down ? "-=" : "+=", draft.whole(1));
    counter.range = down ? Range{0, loop.rounds - 1.0} : Range{1, static_cast<double>(loop.rounds)};
  };
  counter.range.hi = loop.rounds - 1;
  if (down) advance();
  loop.begin_body(draft, counter);
  add_some_statements(draft);
  const bool in_mid_body = !down && chance(50);
  if (in_mid_body) advance();
  drain(draft, loop.outlet, body, loop.rounds);
  if (!down && !in_mid_body) advance();
  counter.range = count.range;
  counter.unread = false;
}

/// As in an iteration to convergence: a residual of at most 4 shrinks by 4 each round.
void add_converging_while(Draft& draft, Variable& outlet) {
  const Value error = scaled(draft, real(draft, between(0, 1)), {-2, 2, 256});
  Variable& residual = define(draft, absolute(blend(draft, error, plain_input(draft))));
  residual.range = {0, 4, 512};
  const Value current = read_at(draft, residual);
  draft.add_line(fmt::format("while {}:", relation(current, ">", draft.constant(0.13717, residual.type)).text));
  const Nested body(draft);
  ++draft.scope.loops;
  add_some_statements(draft);
  drain(draft, outlet, body, 3);
  draft.add_store(residual.name, "*=", draft.constant(0.25, residual.type));
}

void release(Draft& draft, Variable& outlet) {
  outlet.hidden = false;
  outlet.unread = true;
  draft.maybe_abandon(outlet);
}

}  // namespace

void add_loop(Draft& draft) {
  const bool counted = draft.allows(Feature::For) && (!draft.allows(Feature::While) || chance(50));
  Variable& outlet = choose_outlet(draft);
  Variable* series = any_series(draft);
  const Loop loop{outlet, series, series ? series->data_dims.front() : between(2, 3)};
  if (counted) {
    add_for(draft, loop);
  } else if (!series && chance(25)) {
    add_converging_while(draft, outlet);
  } else {
    add_counted_while(draft, loop);
  }
  release(draft, outlet);
}

void add_branch(Draft& draft) {
  if (chance(30)) return add_choice(draft, draft.room() > 3 && chance(30) ? 3 : 2);
  Variable& outlet = choose_outlet(draft);
  const int arms = draft.room() > 2 && chance(45) ? 2 : 1;
  for (int arm = 0; arm < arms; ++arm) {
    draft.add_line(arm == 0 ? fmt::format("if {}:", condition(draft, 1).text) : "else:");
    const Nested body(draft);
    draft.scope.masked = true;
    add_some_statements(draft);
    drain(draft, outlet, body, 1);
  }
  release(draft, outlet);
}

void add_region(Draft& draft) {
  Variable& outlet = choose_outlet(draft);
  std::vector<std::string> regions{any_region(draft)};
  const bool twice = chance(20);
  if (twice) regions.push_back(any_region(draft));
  draft.add_line(fmt::format("with horizontal({}):", joined(regions)));
  const Nested body(draft);
  draft.scope.in_region = true;
  if (!twice) add_some_statements(draft);
  drain(draft, outlet, body, twice ? 2 : 1);
  release(draft, outlet);
}

}  // namespace plumbline::fuzz::generator
