// Loops whose trips are independent, under the `!$loki` comments that ask to fuse, split or interchange them.
#include "fuzz/fortran/generator/declarations.h"
#include "fuzz/fortran/generator/expressions.h"
#include "fuzz/fortran/generator/references.h"
#include "fuzz/fortran/generator/statements.h"

namespace plumbline::fuzz::fortran {
namespace {

/// An array that only these loops use, and which has all the indices that they take.
Variable new_field(Scope& scope, const Shape& shape) {
  Variable field = new_variable(scope, Sort::Double, shape, Access::Write);
  for (Range& range : field.bounds) range = {std::min(range.least, 1), scope.dummies.front().values.most};
  field = add_dummy(scope, field);
  scope.hide(field.name);
  return field;
}

/// It has a name of its own, since it must be dead after its loop.
std::string open_free_loop(Scope& scope, bool may_step) {
  const int size = scope.dummies.front().values.most;
  const Range values{one_of({1, 1, 2}), size - one_of({0, 0, 1, 2})};
  const std::string name = scope.new_name({"jl", "jk"});
  const Variable counter{
      .name = name, .sort = Sort::Integer, .access = Access::Read, .role = Role::Counter, .values = values};
  const int step = may_step && scope.takes(Hazard::Step, 60) ? one_of({2, -1, -2}) : 1;
  scope.open(fill("do {} = {}, {}{}", {name, spell_known(scope, step > 0 ? values.least : values.most),
                                       spell_known(scope, step > 0 ? values.most : values.least),
                                       step == 1 ? "" : ", " + std::to_string(step)}));
  scope.visible.push_back(add_local(scope, counter));
  scope.loops.emplace_back();
  return name;
}

void close_free_loop(Scope& scope, const std::string& counter) {
  scope.hide(counter);
  scope.loops.pop_back();
  scope.close("end do");
}

/// Besides `read` it reads only what nothing writes.
void write_update(Scope& scope, const std::string& target, const std::string& read, bool may_be_guarded = true) {
  --scope.statements_left;
  const std::string guard =
      may_be_guarded && chance(20) ? fill("if ({}) ", {any_value(scope, {Sort::Logical, {}, 1, true}).text}) : "";
  const Value term = any_value(scope, {Sort::Double, {}, between(0, 1), true});
  scope.say(guard + target + " = " + joined({read}, " + ", term, Tightness::Sum, 1).text);
}

void write_fusion(Scope& scope) {
  const std::string first = new_field(scope, {1}).name, second = new_field(scope, {1}).name;
  const std::string directive = fill("!$loki loop-fusion group({})", {scope.module.unique("g")});
  for (const std::string& target : {first, second}) {
    scope.say(directive);
    const std::string counter = open_free_loop(scope, false);
    write_update(scope, fill("{}({})", {target, counter}), fill("{}({})", {first, counter}));
    close_free_loop(scope, counter);
  }
}

void write_fission(Scope& scope) {
  const std::string field = new_field(scope, {1}).name;
  const std::string scalar = add_local(scope, {scope.new_name({"own"})}).name;
  const std::string counter = open_free_loop(scope, true), element = fill("{}({})", {field, counter});
  write_update(scope, scalar, element, false);
  if (chance(40)) write_update(scope, element, scalar);
  scope.say("!$loki loop-fission");
  write_update(scope, element, scalar);
  close_free_loop(scope, counter);
}

void write_interchange(Scope& scope) {
  const std::string field = new_field(scope, {1, 1}).name;
  scope.say("!$loki loop-interchange");
  const std::string outer = open_free_loop(scope, true), inner = open_free_loop(scope, true);
  const std::string element = fill("{}({}, {})", {field, inner, outer});
  write_update(scope, element, element);
  close_free_loop(scope, inner);
  close_free_loop(scope, outer);
}

}  // namespace

void write_marked_loops(Scope& scope) { one_of({write_fusion, write_fission, write_interchange})(scope); }

}  // namespace plumbline::fuzz::fortran
