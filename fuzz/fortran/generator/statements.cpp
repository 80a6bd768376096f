#include "fuzz/fortran/generator/statements.h"

#include <algorithm>

#include "fuzz/fortran/generator/declarations.h"
#include "fuzz/fortran/generator/expressions.h"
#include "fuzz/fortran/generator/references.h"

namespace plumbline::fuzz::fortran {
namespace {

constexpr int kDeepest = 3;

int any_depth() { return one_of({1, 1, 1, 2, 2, 0}); }

/// `s = s + x` and its like, which a transformer may take for a reduction.
std::string any_accumulation(Scope& scope) {
  --scope.statements_left;
  const Variable sum = any_variable(scope, {chance(25) ? Sort::Integer : Sort::Double, {}, Access::Write});
  const std::string target = any_part(scope, sum, {}).text;
  Value term = any_value(scope, {sum.sort, {}, between(0, 1), sum.sort == Sort::Integer});
  if (sum.sort == Sort::Integer) term = limited(term, kMostSteady);
  if (term.tightness <= Tightness::Sum && chance(60)) term = bracketed(term);
  if (scope.takes(Hazard::MinMax, 40))
    return fill(one_of({"{} = max({}, {})", "{} = min({}, {})"}), {target, target, term.text});
  if (term.text.starts_with('-') || chance(20))
    return fill(one_of({"{} = {} + {}", "{} = {} - {}"}), {target, term.text, target});
  return fill(one_of({"{} = {} + {}", "{} = {} + {}", "{} = {} - {}"}), {target, target, term.text});
}

std::string any_move(Scope& scope) {
  const Variable cursor = any_cursor(scope);
  return cursor.name + " = " + (chance(60) ? "4 - " + cursor.name : any_index(scope, cursor.values));
}

/// One that may follow a one-line `IF`.
std::string any_action(Scope& scope) {
  if (!scope.with_role(Role::Cursor).empty() && chance(25)) return any_move(scope);
  if (!scope.loops.empty() && chance(22)) return any_accumulation(scope);
  return any_assignment(scope, chance(scope.loops.empty() ? 55 : 12) ? any_shape(scope) : Shape{});
}

void write_guarded(Scope& scope, const std::string& action) {
  const std::string condition = any_condition(scope);
  if (chance(60)) return scope.say(fill("if ({}) {}", {condition, action}));
  scope.open(fill("if ({}) then", {condition}));
  if (chance(40)) scope.say(any_action(scope));
  scope.say(action);
  if (chance(20)) {
    scope.turn("else");
    scope.say(any_action(scope));
  }
  scope.close("end if");
}

void write_jump(Scope& scope) {
  const Loop loop = one_of(scope.loops);
  write_guarded(scope, (chance(50) ? "exit" : "cycle") + (loop.name.empty() ? "" : " " + loop.name));
}

void write_return(Scope& scope) {
  scope.may_return_early = true;
  write_guarded(scope, "return");
}

void write_if(Scope& scope) {
  if (chance(30)) return scope.say(fill("if ({}) {}", {any_condition(scope), any_action(scope)}));
  scope.open(fill("if ({}) then", {any_condition(scope)}));
  write_block(scope, 2);
  if (chance(25)) {
    scope.turn(fill("else if ({}) then", {any_condition(scope)}));
    write_block(scope, 1);
  }
  if (chance(45)) {
    scope.turn("else");
    write_block(scope, 1);
  }
  scope.close("end if");
}

/// Its masks and its assignments tend to use one array, so that their order matters.
void write_where(Scope& scope, const Shape& shape, bool is_nested) {
  const Variable shared = any_variable(scope, {Sort::Double, shape, Access::Write});
  const auto any_mask = [&] {
    return any_value(scope, {Sort::Logical, shape, one_of({1, 1, 2, 0}), false, shared}).text;
  };
  const auto write_arm = [&] {
    for (int left = between(1, 2); left > 0; --left) {
      !is_nested&& chance(8) ? write_where(scope, shape, true) : scope.say(any_assignment(scope, shape, shared));
    }
  };
  if (chance(25)) return scope.say(fill("where ({}) {}", {any_mask(), any_assignment(scope, shape, shared)}));
  scope.open(fill("where ({})", {any_mask()}));
  write_arm();
  if (scope.takes(Hazard::Elsewhere, 45)) {
    scope.turn(fill("elsewhere ({})", {any_mask()}));
    write_arm();
  }
  if (scope.takes(Hazard::Elsewhere, 70)) {
    scope.turn("elsewhere");
    write_arm();
  }
  scope.close("end where");
}

std::vector<std::string> any_cases(Sort sort) {
  if (sort == Sort::Logical) return {"(.true.)", chance(50) ? "(.false.)" : "default"};
  std::vector<std::string> cases{one_of({"(1)", "(:1)", "(-2, 1)", "(-1:1)"})};
  if (chance(70)) cases.emplace_back(one_of({"(2, 4)", "(2:4)", "(3)", "(4:2)", "(2, 3:4)"}));
  if (chance(30)) cases.emplace_back(one_of({"(5:)", "(5, 6)"}));
  if (chance(65)) cases.insert(cases.begin() + (chance(60) ? std::ssize(cases) : between(0, 1)), "default");
  return cases;
}

void write_select(Scope& scope) {
  const Sort sort = chance(15) ? Sort::Logical : Sort::Integer;
  scope.open(fill("select case ({})", {any_value(scope, {sort, {}, between(0, 1)}).text}));
  for (const std::string& values : any_cases(sort)) {
    scope.turn("case " + values);
    if (chance(90)) write_block(scope, 1);
  }
  scope.close("end select");
}

/// Those of a whole array, and else from 1.
std::vector<Range> bounds_after(const Value& value, const Shape& shape) {
  std::vector<Range> bounds = value.bounds;
  for (std::size_t n = bounds.size(); n < shape.size(); ++n) bounds.push_back({1, shape[n]});
  return bounds;
}

/// Statements that use a name which is visible only among them.
void write_uses_of(Scope& scope, const Variable& variable, const std::optional<Variable>& changed = {}) {
  scope.visible.push_back(variable);
  if (!scope.with_role(Role::Cursor).empty() && chance(60)) scope.say(any_move(scope));
  if (changed && chance(50)) scope.say(any_assignment(scope, {}, changed));
  scope.say(any_assignment(scope, chance(50) ? variable.shape() : Shape{}, variable));
  if (chance(40)) write_block(scope, 1);
  scope.hide(variable.name);
}

/// The selector is evaluated once, so the body tends to change what that read.
void write_associate(Scope& scope) {
  const Shape shape = chance(60) ? Shape{any_length(scope)} : Shape{};
  const Variable base = any_variable(scope, {any_sort(scope), shape, Access::Write});
  const bool is_variable = chance(70);
  const Value selector = is_variable ? any_part(scope, base, shape, Subscripts::NoVector)
                                     : any_storable(scope, {base.sort, shape, 1, false, base});
  const Variable name{.name = scope.new_name({"u", "v", "w"}),
                      .sort = base.sort,
                      .bounds = bounds_after(selector, shape),
                      .access = is_variable ? Access::Write : Access::Read,
                      .form = Form::Strided,
                      .storage = selector.storage,
                      .is_associate = true};
  scope.open(fill("associate ({} => {})", {name.name, selector.text}));
  write_uses_of(scope, name, base);
  scope.close("end associate");
}

/// An assignment gives the array its bounds, perhaps after it had others.
void write_allocation(Scope& scope) {
  const Shape shape{any_length(scope)};
  Variable array = new_variable(scope, Sort::Double, shape, Access::Write);
  add_allocatable(scope, array);
  if (chance(40)) scope.prologue.push_back(fill("allocate({}({}))", {array.name, std::to_string(shape.front() + 1)}));
  const Value value = any_value(scope, {array.sort, shape, between(0, 1)});
  array.bounds = bounds_after(value, shape);
  scope.say(array.name + " = " + value.text);
  write_uses_of(scope, array);
}

/// Nothing may jump out of it.
void write_outlined(Scope& scope) {
  const Hazards enabled = scope.module.enabled;
  for (const Hazard jump : {Hazard::Jump, Hazard::Return}) scope.module.enabled.erase(jump);
  scope.open("!$loki outline");
  write_block(scope, 2);
  scope.close("!$loki end outline");
  scope.module.enabled = enabled;
}

bool write_construct(Scope& scope) {
  const bool may_loop = scope.loops.size() < 2;
  const auto run = [&](void (*write)(Scope&)) { return write(scope), true; };
  if (scope.kind == Kind::Kernel && scope.takes(Hazard::Call, 35)) return run(write_call);
  const bool is_outermost = scope.kind == Kind::Kernel && scope.depth == 0;
  if (is_outermost && scope.takes(Hazard::MarkedLoops, 50)) return run(write_marked_loops);
  if (is_outermost && scope.takes(Hazard::Outlined, 50)) return run(write_outlined);
  if (scope.takes(Hazard::Where, scope.loops.empty() ? 35 : 10))
    return write_where(scope, any_shape(scope), false), true;
  if (scope.takes(Hazard::Associate, 30)) return run(write_associate);
  if (scope.takes(Hazard::Select, 25)) return run(write_select);
  if (scope.takes(Hazard::Allocatable, 15)) return run(write_allocation);
  if (may_loop && scope.takes(Hazard::AdjacentLoops, 35)) return run(write_adjacent_loops);
  if (may_loop && scope.takes(Hazard::WorkArray, 30)) return run(write_loops_with_work_array);
  if (may_loop && scope.takes(Hazard::While, 25)) return run(write_while);
  if (may_loop && chance(scope.loops.empty() ? 45 : 20)) return run(write_loop);
  return chance(18) && run(write_if);
}

}  // namespace

std::string any_assignment(Scope& scope, const Shape& shape, std::optional<Variable> favoured) {
  --scope.statements_left;
  const bool writes_favoured = favoured && favoured->access == Access::Write && favoured->role == Role::Data &&
                               has_part(*favoured, shape) && chance(45);
  const Sort sort = favoured && chance(90) ? favoured->sort : any_sort(scope);
  const Variable target = writes_favoured ? *favoured : any_variable(scope, {sort, shape, Access::Write});
  if (!favoured && (shape.empty() ? chance(25) : scope.takes(Hazard::Overlap, 75))) favoured = target;
  const std::string left = any_part(scope, target, shape).text;
  const Wish wish{target.sort, !shape.empty() && chance(10) ? Shape{} : shape, any_depth(), false, favoured};
  return left + " = " + any_assignable(scope, wish).text;
}

Variable write_temporary(Scope& scope) {
  Variable temporary = new_variable(scope, any_sort(scope), {}, Access::Write);
  const std::string value = any_assignable(scope, {temporary.sort, {}, any_depth()}).text;
  scope.say(add_local(scope, temporary).name + " = " + value);
  return scope.visible.emplace_back(temporary);
}

void write_statement(Scope& scope) {
  if (!scope.loops.empty() && scope.takes(Hazard::Jump, 30)) write_jump(scope);
  if (scope.takes(Hazard::Return, 15)) write_return(scope);
  if (scope.depth < kDeepest && write_construct(scope)) return;
  if (!chance(15)) return scope.say(any_action(scope));
  const Variable temporary = write_temporary(scope);
  scope.say(any_assignment(scope, {}, temporary));
  scope.hide(temporary.name);
}

void write_block(Scope& scope, int most) {
  int left = between(1, most);
  do {
    write_statement(scope);
  } while (--left > 0 && scope.statements_left > 0);
}

}  // namespace plumbline::fuzz::fortran
