#include "fuzz/fortran/generator/declarations.h"

#include <algorithm>
#include <utility>

namespace plumbline::fuzz::fortran {
namespace {

/// A name has one type and is a scalar in all scopes or in none, so a statement function's dummy may hide a variable.
std::vector<std::string> pool_for(Scope& scope, Sort sort, bool is_array) {
  // Those that transformers give to their own variables.
  if (sort == Sort::Integer && !is_array && scope.takes(Hazard::CollidingNames, 70))
    return {one_of({"idx", "widx1", "i_a_0", "i_b_0", "loop_stop", "i_out_var", "i_el_inner", "ii"})};
  if (sort == Sort::Double && !is_array && scope.takes(Hazard::CollidingNames, 70))
    return {one_of({"tmp_var", "res_abs", "tmp_max", "res_min", "result", "a_scalar", "reduction_var"})};
  using Pool = std::vector<std::string>;
  switch (sort) {
    case Sort::Double: return is_array ? Pool{"a", "b", "c", "d", "e"} : Pool{"x", "y", "z", "t"};
    case Sort::Single: return is_array ? Pool{"sa", "sb"} : Pool{"sx", "sy"};
    case Sort::Integer: return is_array ? Pool{"ia", "ib"} : Pool{"p", "q", "r"};
    case Sort::Logical: return is_array ? Pool{"la", "lb"} : Pool{"flag", "ok"};
  }
  return {};
}

/// In terms of a size that lies near, unless it must be constant.
std::string spell_bound(const Scope& scope, int value, bool is_constant) {
  std::vector<Variable> sizes = scope.with_role(Role::Size);
  std::ranges::stable_sort(sizes, {}, [&](const Variable& size) { return std::abs(value - size.values.most); });
  if (is_constant || !scope.spells_sizes || sizes.empty()) return std::to_string(value);
  return plus(sizes.front().name, value - sizes.front().values.most);
}

std::string spell_dimensions(const Scope& scope, const Variable& variable, bool is_constant = false) {
  std::vector<std::string> dimensions;
  for (const Range& range : variable.bounds) {
    const std::string lower = range.least == 1 ? "" : std::to_string(range.least) + ":";
    const bool is_open = variable.form == Form::AssumedSize && &range == &variable.bounds.back();
    dimensions.push_back(variable.form == Form::Strided ? (lower.empty() ? ":" : lower)
                         : is_open                      ? lower + "*"
                                                        : lower + spell_bound(scope, range.most, is_constant));
  }
  return dimensions.empty() ? "" : "(" + listed(dimensions) + ")";
}

std::string declaration_of(const Scope& scope, const Variable& variable, const std::string& attributes,
                           bool is_constant = false) {
  const std::string dimensions = spell_dimensions(scope, variable, is_constant);
  const bool as_attribute = !dimensions.empty() && chance(20);
  return as_attribute ? fill("{}, dimension{}{} :: {}", {type_of(variable.sort), dimensions, attributes, variable.name})
                      : fill("{}{} :: {}{}", {type_of(variable.sort), attributes, variable.name, dimensions});
}

Range any_bounds(Scope& scope, int length) {
  std::vector<int> lengths;
  for (const Variable& size : scope.with_role(Role::Size)) {
    if (size.values.most >= length) lengths.push_back(size.values.most);
  }
  const bool is_a_size = std::ranges::count(lengths, length) > 0;
  if (!lengths.empty() && !(is_a_size && chance(80))) length = one_of(lengths);
  if (!scope.takes(Hazard::LowerBound, 55)) return {1, length};
  const int lower = one_of({0, 0, -1, 2, -2});
  return lower <= 0 && chance(40) ? Range{lower, length + 1} : Range{lower, lower + length - 1};
}

/// In a loop most scalars are elements, and some vectors are rows or columns.
Shape shape_of_whole(const Scope& scope, Shape part) {
  const std::vector<Variable> sizes = scope.with_role(Role::Size);
  if (!scope.has_arrays() || sizes.empty()) return part;
  const int length = sizes.front().values.most;
  if (part.empty() && chance(scope.loops.empty() ? 35 : 80)) part.push_back(length);
  if (part.size() == 1 && chance(scope.loops.size() > 1 ? 70 : 20))
    part.insert(chance(50) ? part.begin() : part.end(), one_of(sizes).values.most);
  return part;
}

/// Its value need not have its type, and may be an expression that needs brackets where it is put in.
Variable add_constant(Scope& scope, Sort sort) {
  const bool is_local = scope.kind != Kind::StatementFunction && chance(60);
  const std::string name = is_local ? scope.new_name({"cst"}) : scope.module.unique("par");
  std::string value = any_literal(sort);
  if (sort != Sort::Logical && chance(60)) {
    const Sort given =
        is_real(sort) && scope.takes(Hazard::MixedKinds, 70) ? one_of({Sort::Integer, Sort::Single}) : sort;
    value = fill(one_of({"{}", "-{}", "{} + 1", "1 - {}", "{}/2"}), {any_literal(given)});
  }
  (is_local ? scope.declarations : scope.module.declarations)
      .push_back(fill("{}, parameter :: {} = {}", {type_of(sort), name, value}));
  return scope.visible.emplace_back(Variable{.name = name, .sort = sort, .access = Access::Steady, .storage = name});
}

Variable add_module_variable(Scope& scope, Variable variable) {
  scope.names.erase(variable.name);
  variable.name = scope.module.unique("glob");
  variable.storage = kModuleStorage;
  scope.module.declarations.push_back(declaration_of(scope, variable, "", true));
  scope.module.state[kModuleName + std::string("::") + variable.name] = variable;
  return scope.visible.emplace_back(variable);
}

/// Of the argument `st`, or of each element of `pts`.
Variable add_component(Scope& scope, Variable variable) {
  const int points = scope.dummies.front().values.most;
  const bool of_each = variable.shape() == Shape{points} && chance(40);
  const std::string owner = of_each ? "pts" : "st", type = owner + "_type", name = scope.module.unique("part");
  scope.names.erase(std::exchange(variable.name, name));
  if (scope.names.insert(owner).second) {
    const std::string dimensions = of_each ? "(" + scope.dummies.front().name + ")" : "";
    scope.declarations.push_back(fill("type({}), intent(inout) :: {}{}", {type, owner, dimensions}));
    scope.dummies.push_back({.name = owner});
  }
  if (of_each) variable.bounds.clear();
  scope.module.types[type].push_back(declaration_of(scope, variable, "", true));
  variable.name = variable.storage = owner + "%" + name;
  if (of_each) {
    variable.name = owner;
    variable.component = "%" + name;
    variable.bounds = {{1, points}};
    variable.form = Form::Strided;
  }
  scope.module.state[variable.storage] = variable;
  return scope.visible.emplace_back(variable);
}

Variable add_saved(Scope& scope, const Variable& variable) {
  const std::string declaration = declaration_of(scope, variable, chance(40) ? ", save" : "", true);
  scope.declarations.push_back(declaration + " = " + any_literal(variable.sort));
  scope.watched.push_back(variable);
  return scope.visible.emplace_back(variable);
}

Variable add_defined_local(Scope& scope, const Variable& variable) {
  if (!variable.bounds.empty() && scope.takes(Hazard::Allocatable, 70)) {
    add_allocatable(scope, variable);
    scope.prologue.push_back(fill("allocate({}{})", {variable.name, spell_dimensions(scope, variable)}));
    if (chance(50)) scope.epilogue.push_back(fill("deallocate({})", {variable.name}));
  } else {
    add_local(scope, variable);
  }
  scope.prologue.push_back(variable.name + " = " + any_literal(variable.sort));
  if (chance(85)) scope.watched.push_back(variable);
  return scope.visible.emplace_back(variable);
}

Variable add_writable(Scope& scope, Variable variable) {
  const bool is_kernel = scope.kind == Kind::Kernel;
  if (is_kernel && scope.takes(Hazard::Derived, 50)) return add_component(scope, variable);
  if (!is_kernel && scope.takes(Hazard::Save, 40)) return add_saved(scope, variable);
  if (chance(scope.module.enabled.contains(Hazard::Allocatable) ? 45 : 20)) return add_defined_local(scope, variable);
  variable.by_value = !is_kernel && variable.bounds.empty() && scope.takes(Hazard::Value, 60);
  return add_dummy(scope, variable);
}

Variable add_any(Scope& scope, const Request& request) {
  const bool is_scalar = request.shape.empty();
  if (is_scalar && request.access != Access::Write && scope.takes(Hazard::Constant, 35))
    return add_constant(scope, request.sort);
  Access access = request.access;
  if (access == Access::Read && scope.is_subroutine() && chance(35)) access = Access::Write;
  if (access == Access::Read && (scope.kind == Kind::Kernel || chance(30))) access = Access::Steady;
  const Variable variable = new_variable(scope, request.sort, shape_of_whole(scope, request.shape), access);
  if (access != Access::Write) return add_dummy(scope, variable);
  if (!request.avoided.contains(kModuleStorage) && scope.takes(Hazard::ModuleVariable, 35))
    return add_module_variable(scope, variable);
  return add_writable(scope, variable);
}

bool meets(const Variable& variable, const Request& request) {
  return variable.role == Role::Data && variable.sort == request.sort && has_part(variable, request.shape) &&
         (request.access == Access::Read || variable.access == request.access) &&
         !request.avoided.contains(variable.storage);
}

}  // namespace

bool has_part(const Variable& variable, const Shape& shape) {
  auto wanted = shape.begin();
  for (const Range& range : variable.bounds) {
    if (wanted != shape.end() && range.length() >= *wanted) ++wanted;
  }
  return wanted == shape.end();
}

Variable any_variable(Scope& scope, const Request& request) {
  std::vector<Variable> found = scope.visible;
  std::erase_if(found, [&](const Variable& variable) { return !meets(variable, request); });
  if (found.empty() || chance(found.size() == 1 ? 45 : found.size() == 2 ? 25 : 8)) return add_any(scope, request);
  return chance(30) ? found.back() : one_of(found);
}

Variable any_cursor(Scope& scope, const std::set<std::string>& avoided) {
  for (const Variable& cursor : scope.with_role(Role::Cursor)) {
    if (!avoided.contains(cursor.storage)) return cursor;
  }
  Variable cursor = new_variable(scope, Sort::Integer, {}, Access::Write);
  cursor.role = Role::Cursor;
  cursor.values = {1, 3};
  if (chance(70)) return add_dummy(scope, cursor);
  scope.prologue.push_back(cursor.name + " = " + std::to_string(between(1, 3)));
  return scope.visible.emplace_back(add_local(scope, cursor));
}

Variable any_permutation(Scope& scope, int length) {
  for (const Variable& permutation : scope.with_role(Role::Permutation)) {
    if (permutation.values.most == length) return permutation;
  }
  const std::string name = scope.new_name({"order"});
  return add_dummy(scope, {.name = name,
                           .sort = Sort::Integer,
                           .bounds = {{1, length}},
                           .access = Access::Steady,
                           .role = Role::Permutation,
                           .values = {1, length},
                           .storage = name});
}

Variable new_variable(Scope& scope, Sort sort, const Shape& shape, Access access) {
  Variable variable{.name = scope.new_name(pool_for(scope, sort, !shape.empty())), .sort = sort, .access = access};
  variable.storage = variable.name;
  for (const int length : shape) variable.bounds.push_back(any_bounds(scope, std::max(length, 1)));
  return variable;
}

Variable add_dummy(Scope& scope, Variable variable) {
  if (!variable.bounds.empty() && scope.takes(Hazard::AssumedShape, 60)) {
    variable.form = Form::Strided;
  } else if (!variable.bounds.empty() && scope.kind == Kind::Subroutine && variable.role == Role::Data &&
             scope.takes(Hazard::Sequence, 20)) {
    variable.form = Form::AssumedSize;
  }
  std::string attributes = variable.access == Access::Write ? ", intent(inout)" : ", intent(in)";
  if (variable.by_value) attributes = ", value";
  if (variable.is_optional) attributes += ", optional";
  scope.declarations.push_back(declaration_of(scope, variable, attributes));
  scope.dummies.push_back(variable);
  return scope.visible.emplace_back(variable);
}

Variable add_size(Scope& scope, const std::string& name, int value) {
  scope.names.insert(name);
  return add_dummy(scope, {.name = name,
                           .sort = Sort::Integer,
                           .access = Access::Steady,
                           .role = Role::Size,
                           .values = {value, value},
                           .storage = name});
}

Variable add_local(Scope& scope, Variable variable) {
  scope.declarations.push_back(declaration_of(scope, variable, ""));
  return variable;
}

void add_allocatable(Scope& scope, const Variable& variable) {
  const std::string colons = listed(std::vector<std::string>(variable.bounds.size(), ":"));
  scope.declarations.push_back(fill("{}, allocatable :: {}({})", {type_of(variable.sort), variable.name, colons}));
}

void show_watched(Scope& scope) {
  for (const Variable& local : scope.watched) {
    Variable shown{.name = scope.new_name({"res"}), .sort = local.sort, .bounds = local.bounds};
    shown.storage = shown.name;
    // After an early return the caller would go on with what is undefined.
    scope.declarations.push_back(
        declaration_of(scope, shown, scope.may_return_early ? ", intent(inout)" : ", intent(out)"));
    scope.dummies.push_back(shown);
    scope.say(shown.name + " = " + local.name);
  }
}

std::string any_literal(Sort sort) {
  if (sort == Sort::Logical) return one_of({".true.", ".false."});
  if (sort == Sort::Integer) return one_of({"1", "2", "2", "3", "5", "7"});
  const std::string digits = one_of({"1.0", "2.0", "0.5", "1.5", "0.25", "0.75", "2.0", "0.1"});
  return sort == Sort::Single ? digits : digits + "_wp";
}

}  // namespace plumbline::fuzz::fortran
