// Callees. The body comes first and asks for its dummies, and each call then finds arguments that do not overlap.
#include <algorithm>
#include <limits>
#include <numeric>

#include "fuzz/fortran/generator/declarations.h"
#include "fuzz/fortran/generator/expressions.h"
#include "fuzz/fortran/generator/references.h"
#include "fuzz/fortran/generator/statements.h"

namespace plumbline::fuzz::fortran {
namespace {

int elements_of(const Variable& variable) {
  const Shape shape = variable.shape();
  return std::reduce(shape.begin(), shape.end(), 1, std::multiplies());
}

/// The element of `array` that has `place` others before it.
std::string element_at(Scope& scope, const Variable& array, int place) {
  std::vector<std::string> indices;
  for (const Range& range : array.bounds) {
    indices.push_back(spell_known(scope, range.least + place % range.length()));
    place /= range.length();
  }
  return array.name + "(" + listed(indices) + ")";
}

/// Storage from an element on, or a whole array of another shape.
std::optional<Value> any_sequence(Scope& scope, const Variable& dummy, const std::set<std::string>& taken) {
  if (dummy.bounds.empty() || dummy.form == Form::Strided || !scope.module.enabled.contains(Hazard::Sequence))
    return {};
  const int needed = elements_of(dummy);
  const Shape room = dummy.bounds.size() == 1 && chance(50) ? Shape{needed - 1, 2} : dummy.shape();
  const Variable array = any_variable(scope, {dummy.sort, room, dummy.access, taken});
  const int spare = elements_of(array) - needed;
  if (array.form != Form::Contiguous || spare < 0 || !scope.takes(Hazard::Sequence, 80)) return {};
  return Value{.text = chance(20) ? array.name : element_at(scope, array, between(0, spare)), .storage = array.storage};
}

/// Adds its storage to `taken`.
std::string any_written_argument(Scope& scope, const Variable& dummy, std::set<std::string>& taken) {
  std::optional<Value> argument = any_sequence(scope, dummy, taken);
  if (!argument) {
    const Variable variable = dummy.role == Role::Cursor
                                  ? any_cursor(scope, taken)
                                  : any_variable(scope, {dummy.sort, dummy.shape(), Access::Write, taken});
    argument = any_part(scope, variable, dummy.shape(), Subscripts::NoVector);
  }
  taken.insert(argument->storage);
  return argument->text;
}

/// Brackets make a copy of what the callee could write.
std::string any_read_argument(Scope& scope, const Variable& dummy, const Shape& shape,
                              const std::set<std::string>& taken) {
  if (dummy.role == Role::Size) return spell_known(scope, dummy.values.most);
  if (dummy.role == Role::Permutation) return any_permutation(scope, dummy.values.most).name;
  if (const std::optional<Value> sequence = chance(50) ? any_sequence(scope, dummy, taken) : std::nullopt)
    return sequence->text;
  const bool is_steady = dummy.access == Access::Steady;
  // A cursor counts as steady, though the callee may move it.
  const Value value = any_storable(scope, {dummy.sort, shape, is_steady ? 0 : between(0, 1), is_steady});
  return !dummy.by_value && taken.contains(value.storage) ? bracketed(value).text : value.text;
}

/// Those after a missing one need their keywords.
std::string any_argument_list(Scope& scope, const Interface& callee, const std::vector<std::string>& arguments) {
  const int count = static_cast<int>(arguments.size());
  int positional = static_cast<int>(std::ranges::find(arguments, "") - arguments.begin());
  if (callee.kind != Kind::StatementFunction && count > 0 && scope.takes(Hazard::Keyword, 70))
    positional = std::min(positional, between(0, count - 1));
  std::vector<std::string> texts(arguments.begin(), arguments.begin() + positional);
  for (int n = positional; n < count; ++n) {
    if (arguments[n].empty()) continue;
    texts.insert(texts.begin() + between(positional, static_cast<int>(texts.size())),
                 callee.dummies[n].name + "=" + arguments[n]);
  }
  return listed(texts);
}

/// `shape` is that of an elemental call.
std::string any_call_of(Scope& scope, const Interface& callee, const Shape& shape = {}) {
  std::set<std::string> taken = callee.borrowed;
  taken.insert(kModuleStorage);
  std::vector<std::string> arguments(callee.dummies.size());
  for (const bool written : {true, false}) {
    for (std::size_t n = 0; n < arguments.size(); ++n) {
      const Variable& dummy = callee.dummies[n];
      if ((dummy.access == Access::Write && !dummy.by_value) != written || (dummy.is_optional && chance(50))) continue;
      const Shape own = callee.kind != Kind::Elemental ? dummy.shape() : n == 0 || chance(50) ? shape : Shape{};
      arguments[n] = written ? any_written_argument(scope, dummy, taken) : any_read_argument(scope, dummy, own, taken);
    }
  }
  return callee.name + "(" + any_argument_list(scope, callee, arguments) + ")";
}

std::string signature_of(const Interface& callee) {
  std::vector<std::string> names;
  for (const Variable& dummy : callee.dummies) names.push_back(dummy.name);
  return callee.name + "(" + listed(names) + ")";
}

/// Its size has the name of one of the caller's, and often another value.
Scope scope_of_callee(const Scope& caller, Kind kind) {
  Scope scope{.module = caller.module, .kind = kind, .statements_left = 2, .spells_sizes = caller.spells_sizes};
  if (!scope.has_arrays()) return scope;
  const int size = caller.with_role(Role::Size).front().values.most;
  const std::string name = chance(70) ? "n" : "m";
  add_size(scope, name, chance(50) ? size : between(3, size));
  return scope;
}

void borrow(Scope& scope, const Variable& variable, Interface& callee) {
  if (variable.is_associate || !scope.names.insert(variable.name).second) return;
  scope.visible.push_back(variable);
  callee.borrowed.insert(variable.storage);
}

Scope scope_of_internal(Scope& host, Interface& callee) {
  Scope scope{.module = host.module, .kind = Kind::Subroutine, .statements_left = 2, .spells_sizes = host.spells_sizes};
  for (const Variable& size : host.with_role(Role::Size)) borrow(scope, size, callee);
  for (int left = between(0, 2); left > 0; --left) borrow(scope, any_variable(host, {}), callee);
  return scope;
}

void write_use_of_optional(Scope& scope) {
  Variable dummy = new_variable(scope, Sort::Double, chance(30) ? Shape{any_length(scope)} : Shape{}, Access::Read);
  dummy.is_optional = true;
  dummy = add_dummy(scope, dummy);
  scope.open(fill("if (present({})) then", {dummy.name}));
  scope.say(any_assignment(scope, {}, dummy));
  scope.hide(dummy.name);
  if (chance(50)) {
    scope.turn("else");
    scope.say(any_assignment(scope, {}));
  }
  scope.close("end if");
}

Interface write_subroutine(Scope& caller) {
  Interface callee{caller.module.unique("sub")};
  callee.is_internal = caller.takes(Hazard::Internal, 75);
  Scope scope = callee.is_internal ? scope_of_internal(caller, callee) : scope_of_callee(caller, Kind::Subroutine);
  write_block(scope, 2);
  if (scope.takes(Hazard::Optional, 80)) write_use_of_optional(scope);
  show_watched(scope);
  callee.dummies = scope.dummies;
  append(callee.is_internal ? caller.internals : caller.module.procedures,
         scope.text("subroutine " + signature_of(callee), "end subroutine " + callee.name));
  return callee;
}

/// It writes nothing but its own variables.
void write_function_body(Scope& scope, const Variable& first, const std::string& result, Sort sort) {
  const auto any_result = [&](const Variable& read) {
    return result + " = " + any_assignable(scope, {sort, {}, between(1, 2), false, read}).text;
  };
  scope.say(any_result(chance(35) ? write_temporary(scope) : first));
  if (chance(70)) return;
  const std::string condition = any_condition(scope);
  if (scope.takes(Hazard::Return)) {
    scope.say(fill("if ({}) return", {condition}));
    return scope.say(any_result(first));
  }
  scope.say(fill("if ({}) {}", {condition, any_result(first)}));
}

Interface write_function(Scope& caller, Kind kind, Sort sort) {
  Interface callee{caller.module.unique("fun"), kind, sort};
  Scope scope = scope_of_callee(caller, kind);
  const Shape shape = kind == Kind::Elemental ? Shape{} : Shape{any_length(scope)};
  const Variable first = add_dummy(scope, new_variable(scope, sort, shape, Access::Read));
  const bool names_result = chance(50);
  const std::string result = names_result ? new_variable(scope, sort, {}, Access::Write).name : callee.name;
  scope.declarations.push_back(type_of(sort) + " :: " + result);
  write_function_body(scope, first, result, sort);
  callee.dummies = scope.dummies;
  const std::string first_line =
      fill("{} function {}{}", {kind == Kind::Elemental ? "elemental" : "pure", signature_of(callee),
                                names_result ? " result(" + result + ")" : ""});
  append(caller.module.procedures, scope.text(first_line, "end function " + callee.name));
  return callee;
}

/// Its dummies take their types from the host's variables of the same names, which they hide.
Interface write_statement_function(Scope& host, Sort sort) {
  Interface callee{host.module.unique("stf"), Kind::StatementFunction, sort};
  Scope scope = scope_of_callee(host, Kind::StatementFunction);
  for (const Variable& variable : host.visible) {
    if (variable.role == Role::Data && variable.bounds.empty() && chance(25)) borrow(scope, variable, callee);
  }
  const Variable first = add_dummy(scope, new_variable(scope, sort, {}, Access::Read));
  const std::string value = any_assignable(scope, {sort, {}, between(1, 2), false, first}).text;
  callee.dummies = scope.dummies;
  for (const Variable& dummy : callee.dummies) {
    if (host.names.insert(dummy.name).second) add_local(host, dummy);
  }
  host.declarations.push_back(type_of(sort) + " :: " + callee.name);
  host.statement_functions.push_back(signature_of(callee) + " = " + value);
  return callee;
}

/// One that the scope has called before, or a new one.
Interface any_function(Scope& scope, Kind kind, Sort sort) {
  for (const Interface& earlier : scope.functions) {
    if (earlier.kind == kind && earlier.result == sort && chance(75)) return earlier;
  }
  return scope.functions.emplace_back(kind == Kind::StatementFunction ? write_statement_function(scope, sort)
                                                                      : write_function(scope, kind, sort));
}

std::optional<Kind> any_kind_of_function(Scope& scope, const Wish& wish) {
  if (scope.takes(Hazard::Elemental, 28)) return Kind::Elemental;
  if (!wish.shape.empty()) return std::nullopt;
  if (scope.kind == Kind::Kernel && scope.takes(Hazard::StatementFunction, 40)) return Kind::StatementFunction;
  return scope.takes(Hazard::Function, 28) ? std::optional(Kind::Function) : std::nullopt;
}

}  // namespace

std::optional<Value> any_function_call(Scope& scope, const Wish& wish) {
  constexpr int kMostCalls = 5;  // Arguments may hold calls, so there must be an end.
  if (wish.steady || !scope.is_subroutine() || scope.function_calls >= kMostCalls) return std::nullopt;
  const std::optional<Kind> kind = any_kind_of_function(scope, wish);
  if (!kind) return std::nullopt;
  ++scope.function_calls;
  return Value{any_call_of(scope, any_function(scope, *kind, wish.sort), wish.shape),
               is_real(wish.sort) ? std::numeric_limits<double>::infinity() : kMostStored};
}

void write_call(Scope& scope) {
  scope.statements_left -= 3;
  const Interface callee = write_subroutine(scope);
  for (int left = chance(scope.module.used.contains(Hazard::Save) ? 85 : 15) ? 2 : 1; left > 0; --left) {
    if (!callee.is_internal && scope.takes(Hazard::Marked)) scope.say("!$loki inline");
    scope.say("call " + any_call_of(scope, callee));
  }
}

}  // namespace plumbline::fuzz::fortran
