#include "fuzz/fortran/generator/expressions.h"

#include <algorithm>
#include <cmath>

#include "fuzz/fortran/generator/declarations.h"
#include "fuzz/fortran/generator/references.h"

namespace plumbline::fuzz::fortran {
namespace {

/// Of any integer expression. It leaves room for a few sums.
constexpr double kMostInteger = 1e8;

Value literal_value(Sort sort) { return {any_literal(sort), sort == Sort::Integer ? 7.0 : 2.0}; }

Value any_leaf(Scope& scope, const Wish& wish) {
  const std::optional<Variable>& favoured = wish.favoured;
  if (favoured && !wish.steady && favoured->sort == wish.sort && has_part(*favoured, wish.shape) && chance(55))
    return any_part(scope, *favoured, wish.shape);
  if (wish.shape.empty() && chance(wish.sort == Sort::Logical ? 8 : 22)) return literal_value(wish.sort);
  if (wish.shape.empty() && wish.sort == Sort::Integer && chance(45)) {
    std::vector<Variable> known = scope.visible;
    std::erase_if(known, [](const Variable& each) { return !each.is_index() && each.role != Role::Size; });
    if (!known.empty()) return any_part(scope, chance(50) ? known.back() : one_of(known), {});
  }
  const Variable variable = any_variable(scope, {wish.sort, wish.shape, wish.steady ? Access::Steady : Access::Read});
  return any_part(scope, variable, wish.shape);
}

/// One of two operands may be of a lesser sort, which the operation converts.
Wish any_lesser(Scope& scope, const Wish& wish) {
  if (!is_real(wish.sort) || !scope.takes(Hazard::MixedKinds, 45)) return wish;
  return wish.of(wish.sort == Sort::Double && chance(50) ? Sort::Single : Sort::Integer);
}

Value any_sum(Scope& scope, const Wish& wish) {
  Value left = any_value(scope, wish.below());
  Value right = any_value(scope, any_lesser(scope, wish.beside()));
  if (chance(35)) std::swap(left, right);
  return joined(left, chance(55) ? " + " : " - ", right, Tightness::Sum, left.most + right.most);
}

/// Where it repeats, one factor is steady, so that values cannot square themselves up to infinity.
Value any_product(Scope& scope, const Wish& wish) {
  const bool is_integer = wish.sort == Sort::Integer;
  Value left = any_value(scope, wish.below());
  const Wish factor = any_lesser(scope, wish.beside());
  Value right = any_value(scope, scope.repeats() || is_integer ? factor.made_steady() : factor);
  if (is_integer && left.most * right.most > kMostInteger) left = limited(left, kMostSteady);
  if (is_integer) right = limited(right, kMostStored);
  if (chance(50)) std::swap(left, right);
  return joined(left, "*", right, Tightness::Product, left.most * right.most);
}

Value any_quotient(Scope& scope, const Wish& wish) {
  const Value dividend = any_value(scope, wish.below());
  const Value divisor = any_divisor(scope, any_lesser(scope, wish.beside()));
  return joined(dividend, "/", divisor, Tightness::Product, dividend.most);
}

Value any_power(Scope& scope, const Wish& wish) {
  const Wish small = wish.leaf().made_steady();
  if (chance(25)) {
    const Value exponent = any_value(scope, small.of(Sort::Integer));
    const Value base{wish.sort == Sort::Integer ? "2" : wish.sort == Sort::Single ? "2.0" : "2.0_wp"};
    return joined(chance(30) ? negated(base) : base, "**", exponent, Tightness::Power, std::exp2(kMostSteady));
  }
  Value base = any_value(scope, scope.repeats() || !is_real(wish.sort) ? small : wish.below());
  if (chance(25)) base = negated(base);
  const Value exponent = chance(15) ? joined({"2"}, "**", {"2"}, Tightness::Power, 4) : Value{one_of({"2", "2", "3"})};
  const Value power = joined(base, "**", exponent, Tightness::Power, std::pow(base.most, 4));
  return chance(25) ? negated(power) : power;
}

Value any_arithmetic(Scope& scope, const Wish& wish) {
  if (scope.takes(Hazard::Power, 25)) return any_power(scope, wish);
  if (is_real(wish.sort) ? chance(12) : scope.takes(Hazard::IntegerDivision, 40)) return any_quotient(scope, wish);
  if (chance(8)) return negated(any_value(scope, wish.below()));
  const Value value = chance(60) ? any_sum(scope, wish) : any_product(scope, wish);
  return chance(6) ? bracketed(value) : value;
}

Value any_comparison(Scope& scope, const Wish& wish) {
  const Wish operand = wish.of(wish.favoured && is_real(wish.favoured->sort) ? wish.favoured->sort
                               : chance(wish.shape.empty() ? 45 : 15)        ? Sort::Integer
                                                                             : Sort::Double);
  const Value left = any_value(scope, operand.below());
  const Value right = any_value(scope, operand.beside().leaf());
  const std::string op = operand.sort == Sort::Integer && chance(35) ? one_of({" == ", " /= "})
                                                                     : one_of({" > ", " < ", " >= ", " <= ", " .gt. "});
  return joined(left, op, right, Tightness::Comparison, 1);
}

Value any_logic(Scope& scope, const Wish& wish) {
  if (wish.depth < 2 || chance(55)) return any_comparison(scope, wish);
  const Value left = any_value(scope, wish.below());
  if (chance(25)) return logical_not(left);
  const Value right = any_value(scope, wish.beside());
  if (chance(25)) return joined(left, chance(50) ? " .eqv. " : " .neqv. ", right, Tightness::Equivalence, 1);
  return chance(50) ? joined(left, " .and. ", right, Tightness::And, 1)
                    : joined(left, " .or. ", right, Tightness::Or, 1);
}

Value any_operation(Scope& scope, const Wish& wish) {
  for (const auto make : {any_function_call, any_reduction, any_elemental_intrinsic}) {
    if (std::optional<Value> value = make(scope, wish)) return *value;
  }
  return wish.sort == Sort::Logical ? any_logic(scope, wish) : any_arithmetic(scope, wish);
}

}  // namespace

Wish Wish::below() const { return {sort, shape, depth - (chance(30) ? 2 : 1), steady, favoured}; }
Wish Wish::of(Sort other) const { return {other, shape, depth, steady, favoured}; }
Wish Wish::shaped(Shape other) const { return {sort, std::move(other), depth, steady, favoured}; }
Wish Wish::made_steady() const { return {sort, shape, depth, true, favoured}; }
Wish Wish::leaf() const { return {sort, shape, 0, steady, favoured}; }
Wish Wish::beside() const { return chance(40) ? below().shaped({}) : below(); }

Value any_value(Scope& scope, const Wish& wish) {
  if (wish.depth <= 0) return any_leaf(scope, wish);
  const Value value = any_operation(scope, wish);
  return wish.sort == Sort::Integer ? limited(value, kMostInteger) : value;
}

Value any_storable(Scope& scope, const Wish& wish) {
  const Value value = any_value(scope, wish);
  return wish.sort == Sort::Integer ? limited(value, kMostStored) : value;
}

Value any_assignable(Scope& scope, const Wish& wish) {
  if (wish.sort == Sort::Logical || !scope.takes(Hazard::MixedKinds, 25)) return any_storable(scope, wish);
  if (wish.sort != Sort::Integer) return any_value(scope, wish.of(one_of({Sort::Integer, Sort::Single, Sort::Double})));
  const Value real = any_value(scope, wish.of(Sort::Double).made_steady());
  return real.most <= kMostStored ? real : Value{"mod(" + real.text + ", 8.0_wp)", 8};
}

std::string any_condition(Scope& scope, const Shape& shape) {
  return any_value(scope, {Sort::Logical, shape, one_of({1, 1, 1, 2, 2, 0})}).text;
}

Sort any_sort(Scope& scope) {
  if (scope.takes(Hazard::MixedKinds, 20)) return Sort::Single;
  if (chance(scope.module.enabled.contains(Hazard::IntegerDivision) ? 45 : 18)) return Sort::Integer;
  return chance(5) ? Sort::Logical : Sort::Double;
}

Value any_divisor(Scope& scope, const Wish& wish) {
  const std::string suffix = wish.sort == Sort::Integer ? "" : wish.sort == Sort::Single ? ".0" : ".0_wp";
  const Value literal{one_of({"2", "2", "4", "3"}) + suffix, 4};
  const std::vector<Variable> sizes = scope.with_role(Role::Size);
  if (chance(50)) return chance(20) ? negated(literal) : literal;
  if (!sizes.empty() && chance(60)) {
    const Value size{one_of(sizes).name, kMostSteady};
    if (wish.sort == Sort::Integer && chance(60)) return size;
    return chance(70) ? joined(literal, "*", size, Tightness::Product, 4 * kMostSteady)
                      : joined(size, " + ", literal, Tightness::Sum, 4 + kMostSteady);
  }
  const Value root = any_value(scope, wish.leaf().made_steady());
  return joined(joined(root, "*", root, Tightness::Product, 1), " + ", literal, Tightness::Sum,
                root.most * root.most + 4);
}

Value limited(const Value& integer, double most) {
  return integer.most <= most ? integer : Value{"mod(" + integer.text + ", 11)", 10};
}

}  // namespace plumbline::fuzz::fortran
