// Loops, and the scalars that live in them and after them.
#include <algorithm>
#include <functional>

#include "fuzz/fortran/generator/declarations.h"
#include "fuzz/fortran/generator/expressions.h"
#include "fuzz/fortran/generator/references.h"
#include "fuzz/fortran/generator/statements.h"

namespace plumbline::fuzz::fortran {
namespace {

struct Header {
  std::string control;  ///< As in `1, n, 2`.
  Range values;         ///< They include all that the counter has in the body.
};

Header any_header(Scope& scope) {
  const std::vector<Variable> sizes = scope.with_role(Role::Size);
  const int size = (scope.loops.empty() && chance(70) ? sizes.front() : one_of(sizes)).values.most;
  if (scope.takes(Hazard::MovingIndex, 25)) return {"1, " + any_cursor(scope).name, {1, 3}};
  if (const auto outer = scope.with_role(Role::Counter); !outer.empty() && outer.back().values.most >= 1 && chance(15))
    return {"1, " + outer.back().name, {1, outer.back().values.most}};

  const Range values{one_of({1, 1, 1, 2}), size - one_of({0, 0, 0, 1})};
  const int step = scope.takes(Hazard::Step, 55) ? one_of({2, -1, -1, 3, -2}) : 1;
  int first = step > 0 ? values.least : values.most, last = step > 0 ? values.most : values.least;
  const bool has_no_trips = scope.takes(Hazard::NoTrips, 35);
  if (has_no_trips) last = first + (step > 0 ? -1 : 1) * between(1, 3);
  // A transformer that knew the trips would take another way.
  const std::string end = has_no_trips && scope.spells_sizes
                              ? plus(sizes.front().name, last - sizes.front().values.most)
                              : spell_known(scope, last);
  std::string control = spell_known(scope, first) + ", " + end;
  if (step != 1) control += ", " + (step > 0 ? spell_known(scope, step) : std::to_string(step));
  return {control, values};
}

/// One that no enclosing loop has, and mostly the first such.
Variable any_counter(Scope& scope, Range values) {
  std::vector<std::string> idle{"i", "j", "k", "l"};
  for (const Variable& busy : scope.visible) std::erase(idle, busy.name);
  const std::string name = idle[chance(15) ? 1 : 0];
  const Variable counter{.name = name,
                         .sort = Sort::Integer,
                         .access = Access::Read,
                         .role = Role::Counter,
                         .values = values,
                         .storage = name};
  return scope.names.insert(name).second ? add_local(scope, counter) : counter;
}

/// An integer that is visible only as an index.
Variable new_index(Scope& scope, Range values) {
  Variable index = add_local(scope, new_variable(scope, Sort::Integer, {}, Access::Read));
  index.role = Role::Counter;
  index.values = values;
  return index;
}

void write_last_value(Scope& scope, const Variable& variable) {
  const Variable target = any_variable(scope, {variable.sort, {}, Access::Write});
  const std::string left = any_part(scope, target, {}).text;
  scope.say(left + " = " + (variable.sort == Sort::Logical || chance(60) ? "" : left + " + ") + variable.name);
}

/// The loop's counter, which is no longer visible.
Variable write_do(Scope& scope, const Header& header, const std::function<void(const Variable&)>& write_body) {
  const Variable counter = any_counter(scope, header.values);
  const bool is_named = scope.module.enabled.contains(Hazard::Jump) && chance(35);
  const std::string name = is_named ? scope.module.unique("loop") : "";
  if (!scope.spells_sizes && scope.takes(Hazard::Marked, 80)) scope.say("!$loki loop-unroll");
  scope.open(fill("{}do {} = {}", {is_named ? name + ": " : "", counter.name, header.control}));
  scope.loops.push_back({name});
  scope.visible.push_back(counter);
  write_body(counter);
  scope.hide(counter.name);
  scope.loops.pop_back();
  scope.close(is_named ? "end do " + name : "end do");
  return counter;
}

/// An index that counts the trips or some of them, follows the counter, or lags a trip behind it.
void write_loop_with_induction(Scope& scope, const Header& header) {
  const bool counts = chance(45), comes_first = chance(60);
  const int offset = between(-1, 1), trips = header.values.length();
  const Range followed{header.values.least + offset, header.values.most + offset};
  const bool is_guarded = chance(20);
  const int start = counts ? 1 : followed.least;
  const Variable index = new_index(scope, !counts                      ? followed
                                          : comes_first && !is_guarded ? Range{2, trips + 1}
                                                                       : Range{1, trips + 1});
  scope.say(index.name + " = " + std::to_string(start));
  write_do(scope, header, [&](const Variable& counter) {
    const auto advance = [&] {
      const std::string guard = is_guarded ? fill("if ({}) ", {any_condition(scope)}) : "";
      scope.say(guard + index.name + " = " + (counts ? index.name + " + 1" : plus(counter.name, offset)));
    };
    if (comes_first) advance();
    scope.visible.push_back(index);
    write_block(scope, 2);
    scope.hide(index.name);
    if (!comes_first) advance();
  });
  if (chance(60)) write_last_value(scope, index);
}

/// A scalar that is set in the loop, perhaps to the same in each trip or not in all, and read in it and after it.
void write_loop_with_scalar(Scope& scope, const Header& header) {
  const Variable scalar = add_local(scope, new_variable(scope, any_sort(scope), {}, Access::Write));
  scope.say(scalar.name + " = " + any_literal(scalar.sort));
  const std::string invariant = chance(45) ? any_assignable(scope, {scalar.sort, {}, between(0, 1)}).text : "";
  write_do(scope, header, [&](const Variable& /*counter*/) {
    if (chance(25)) scope.say(any_assignment(scope, {}, scalar));
    if (chance(25)) write_statement(scope);
    const std::string guard = chance(25) ? fill("if ({}) ", {any_condition(scope)}) : "";
    const std::string value = invariant.empty() ? any_assignable(scope, {scalar.sort, {}, 1}).text : invariant;
    scope.say(guard + scalar.name + " = " + value);
    scope.say(any_assignment(scope, {}, scalar));
  });
  if (chance(75)) write_last_value(scope, scalar);
}

void write_plain_loop(Scope& scope, const Header& header) {
  const Variable counter = write_do(scope, header, [&](const Variable& /*counter*/) { write_block(scope, 3); });
  if (scope.takes(Hazard::Outliving, 45)) write_last_value(scope, counter);
}

}  // namespace

void write_loop(Scope& scope) {
  const Header header = any_header(scope);
  if (scope.takes(Hazard::Induction, 60)) return write_loop_with_induction(scope, header);
  if (scope.takes(Hazard::Outliving, 55)) return write_loop_with_scalar(scope, header);
  if (!scope.loops.empty() || chance(75)) return write_plain_loop(scope, header);
  write_do(scope, header, [&](const Variable& /*counter*/) { write_plain_loop(scope, any_header(scope)); });
}

void write_adjacent_loops(Scope& scope) {
  const Header header = any_header(scope);
  const Variable shared =
      any_variable(scope, {Sort::Double, chance(80) ? Shape{header.values.most} : Shape{}, Access::Write});
  const auto write_body = [&](const Variable& /*counter*/) {
    if (chance(30)) write_statement(scope);
    scope.say(any_assignment(scope, {}, shared));
  };
  const Variable counter = write_do(scope, header, write_body);
  write_do(scope, chance(85) ? header : any_header(scope), write_body);
  if (scope.takes(Hazard::Outliving, 30)) write_last_value(scope, counter);
}

void write_loops_with_work_array(Scope& scope) {
  const Header header = any_header(scope);
  Variable work = new_variable(scope, Sort::Double, {1}, Access::Write);
  work.bounds = {{1, header.values.most}};
  add_local(scope, work);
  // Only an array that starts with values may be used at other indices, or keep some of them.
  const bool is_defined = chance(50);
  if (is_defined) scope.say(work.name + " = " + any_literal(work.sort));
  const auto element_at = [&](const Variable& counter) {
    return Variable{.name = work.name + "(" + counter.name + ")", .storage = work.storage};
  };
  write_do(scope, header, [&](const Variable& counter) {
    const std::string guard = is_defined && chance(30) ? fill("if ({}) ", {any_condition(scope)}) : "";
    scope.say(fill("{}{} = {}", {guard, element_at(counter).name, any_value(scope, {work.sort, {}, 1}).text}));
    scope.say(any_assignment(scope, {}, is_defined && chance(50) ? work : element_at(counter)));
  });
  if (is_defined && chance(50)) scope.say(any_assignment(scope, chance(50) ? work.shape() : Shape{}, work));
}

void write_while(Scope& scope) {
  const int trips = between(2, 3);
  const Variable round = new_index(scope, {1, trips});
  scope.say(round.name + " = 0");
  const Value bound = joined({round.name}, " < ", {spell_known(scope, trips)}, Tightness::Comparison, 1);
  // The body tends to change what the condition reads.
  const Variable shared = any_variable(scope, {Sort::Double, {}, Access::Write});
  const Value condition =
      chance(30) ? bound
                 : joined(bound, " .and. ", any_value(scope, {Sort::Logical, {}, 2, false, shared}), Tightness::And, 1);
  scope.open(fill("do while ({})", {condition.text}));
  scope.say(round.name + " = " + round.name + " + 1");
  scope.loops.emplace_back();
  scope.visible.push_back(round);
  scope.say(any_assignment(scope, {}, shared));
  if (chance(50)) write_block(scope, 1);
  scope.hide(round.name);
  scope.loops.pop_back();
  scope.close("end do");
  if (chance(50)) write_last_value(scope, round);
}

}  // namespace plumbline::fuzz::fortran
