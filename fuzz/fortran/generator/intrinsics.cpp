// Calls of intrinsic functions.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "fuzz/fortran/generator/expressions.h"
#include "fuzz/fortran/generator/references.h"

namespace plumbline::fuzz::fortran {
namespace {

Value intrinsic_of(const std::string& name, const std::vector<Value>& arguments, double most) {
  std::vector<std::string> texts;
  for (const Value& argument : arguments) texts.push_back(argument.text);
  return {name + "(" + listed(texts) + ")", most};
}

Value any_extremum(Scope& scope, const Wish& wish) {
  std::vector<Value> arguments{any_value(scope, wish.below()), any_value(scope, wish.beside())};
  if (chance(20)) arguments.push_back(any_value(scope, wish.beside().leaf()));
  const double most = std::ranges::max(arguments, {}, &Value::most).most;
  if (arguments.size() == 3 || chance(70)) return intrinsic_of(chance(50) ? "max" : "min", arguments, most);
  if (chance(30)) return intrinsic_of("dim", arguments, 2 * most);
  arguments.push_back(any_value(scope, wish.beside().of(Sort::Logical)));
  return intrinsic_of("merge", arguments, most);
}

/// The sign is that of an input or its negative, since that of a computed zero may be open.
Value any_sign(Scope& scope, const Wish& wish) {
  const Value magnitude = any_value(scope, wish.below());
  if (chance(50)) return intrinsic_of("abs", {magnitude}, magnitude.most);
  const Value sign = any_value(scope, wish.beside().leaf().made_steady());
  return intrinsic_of("sign", {magnitude, chance(40) ? negated(sign) : sign}, magnitude.most);
}

Value any_remainder(Scope& scope, const Wish& wish) {
  const Value dividend = any_value(scope, is_real(wish.sort) ? wish.leaf().made_steady() : wish.below());
  const Value divisor = any_divisor(scope, wish.beside());
  return intrinsic_of(chance(50) ? "mod" : "modulo", {dividend, divisor}, divisor.most);
}

/// Of a number that is exact, and often a half.
Value any_rounding(Scope& scope, const Wish& wish) {
  Value real = any_value(scope, wish.of(Sort::Double).leaf().made_steady());
  if (chance(50)) real = joined(real, "*", {"2"}, Tightness::Product, 2 * real.most);
  return intrinsic_of(one_of({"nint", "nint", "int", "floor", "ceiling"}), {real}, real.most + 1);
}

Value any_conversion(Scope& scope, const Wish& wish) {
  const Sort other = wish.sort == Sort::Double ? Sort::Single : Sort::Double;
  const Value operand = any_value(scope, wish.below().of(chance(50) ? Sort::Integer : other));
  if (wish.sort == Sort::Single) return intrinsic_of("real", {operand}, operand.most);
  return {fill(one_of({"real({}, wp)", "real({}, kind=wp)", "dble({})"}), {operand.text}), operand.most};
}

Value any_library_call(Scope& scope, const Wish& wish) {
  const Value operand = any_value(scope, wish.leaf().made_steady());
  const char* pattern = one_of({"sqrt(abs({}))", "exp({}/4)", "cos({})", "log(abs({}) + 2)"});
  return {fill(pattern, {operand.text}), std::exp(kMostSteady / 4)};
}

int count_of(const Shape& shape) { return std::max(1, std::reduce(shape.begin(), shape.end(), 1, std::multiplies())); }

/// What a reduction runs over, and its `dim` with the comma before it.
std::optional<std::pair<Shape, std::string>> any_extent(Scope& scope, Shape result) {
  if (result.size() > 1) return std::nullopt;
  if (!scope.takes(Hazard::Dim, result.empty() ? 25 : 100))
    return result.empty() ? std::optional(std::pair(any_shape(scope), std::string())) : std::nullopt;
  const int dim = between(0, static_cast<int>(result.size()));
  result.insert(result.begin() + dim, any_length(scope));
  return std::pair(result, (chance(60) ? ", dim=" : ", ") + std::to_string(dim + 1));
}

Value any_fold(Scope& scope, const Wish& wish, const Shape& over, std::string rest) {
  const Wish operand = wish.below().shaped(over);
  if (wish.sort == Sort::Logical || (wish.sort == Sort::Integer && chance(30))) {
    const std::string name = wish.sort == Sort::Integer ? "count" : one_of({"any", "all"});
    return {fill("{}({}{})", {name, any_condition(scope, over), rest}), 1.0 * count_of(over)};
  }
  const bool is_masked = scope.takes(Hazard::Mask, 60);
  if (is_masked) rest += (rest.starts_with(", dim") || chance(70) ? ", mask=" : ", ") + any_condition(scope, over);
  const bool may_be_empty = is_masked || std::ranges::count(over, 0) > 0;
  if (is_real(wish.sort) && over.size() == 1 && chance(15)) {
    const Value factors = any_value(scope, operand.leaf().made_steady());
    return {fill("product({}{})", {factors.text, rest}), std::pow(factors.most, over.front())};
  }
  const Value terms = any_storable(scope, operand);
  if (chance(55) || (may_be_empty && wish.sort == Sort::Integer))
    return {fill("sum({}{})", {terms.text, rest}), terms.most * count_of(over)};
  // The largest of nothing is -HUGE, with which no sum could go on.
  const std::string four = wish.sort == Sort::Single ? "4.0" : "4.0_wp";
  const bool is_max = chance(50);
  const std::string fold = fill("{}({}{})", {is_max ? "maxval" : "minval", terms.text, rest});
  return {may_be_empty ? fill(is_max ? "max({}, -{})" : "min({}, {})", {fold, four}) : fold, std::max(terms.most, 4.0)};
}

/// `inner` is the length that is summed over.
Value any_contraction(Scope& scope, const Wish& wish, const std::string& name, const Shape& left, const Shape& right) {
  const Wish operand = chance(80) ? wish.leaf() : wish.below();
  const bool needs_steady = scope.repeats() || wish.sort == Sort::Integer;
  const bool steady_first = chance(50);
  const auto any_operand = [&](const Shape& shape, bool is_steady) {
    return any_storable(scope, (is_steady ? operand.leaf().made_steady() : operand).shaped(shape));
  };
  const std::vector<Value> operands{any_operand(left, needs_steady && steady_first),
                                    any_operand(right, needs_steady && !steady_first)};
  return intrinsic_of(name, operands, operands[0].most * operands[1].most * left.back());
}

Value any_matmul(Scope& scope, const Wish& wish) {
  const int inner = any_length(scope), rows = wish.shape.front(), columns = wish.shape.back();
  if (wish.shape.size() == 2) return any_contraction(scope, wish, "matmul", {rows, inner}, {inner, columns});
  return chance(70) ? any_contraction(scope, wish, "matmul", {rows, inner}, {inner})
                    : any_contraction(scope, wish, "matmul", {inner}, {inner, columns});
}

}  // namespace

std::optional<Value> any_elemental_intrinsic(Scope& scope, const Wish& wish) {
  if (wish.sort == Sort::Logical) return std::nullopt;
  if (scope.takes(Hazard::MinMax, 30)) return any_extremum(scope, wish);
  if (scope.takes(Hazard::Sign, 30)) return any_sign(scope, wish);
  if (scope.takes(Hazard::IntegerDivision, is_real(wish.sort) ? 4 : 20)) return any_remainder(scope, wish);
  if (!is_real(wish.sort))
    return scope.takes(Hazard::Rounding, 45) ? std::optional(any_rounding(scope, wish)) : std::nullopt;
  if (scope.takes(Hazard::Rounding, 15))
    return {{fill(wish.sort == Sort::Double ? "real({}, wp)" : "real({})", {any_rounding(scope, wish).text}), 25}};
  if (scope.takes(Hazard::MixedKinds, 12)) return any_conversion(scope, wish);
  if (scope.takes(Hazard::Library, 25)) return any_library_call(scope, wish);
  return std::nullopt;
}

std::optional<Value> any_reduction(Scope& scope, const Wish& wish) {
  if (!scope.has_arrays() || wish.steady) return std::nullopt;
  const bool is_number = wish.sort != Sort::Logical, is_empty = std::ranges::count(wish.shape, 0) > 0;
  if (is_number && !wish.shape.empty() && !is_empty && scope.takes(Hazard::Matmul, 50)) return any_matmul(scope, wish);
  if (is_number && wish.shape.empty() && scope.takes(Hazard::DotProduct, 30)) {
    const Shape vector{any_length(scope)};
    return any_contraction(scope, wish, "dot_product", vector, vector);
  }
  if (!scope.module.enabled.contains(Hazard::Reduction) || !chance(is_number ? 35 : 15)) return std::nullopt;
  const auto extent = any_extent(scope, wish.shape);
  if (!extent || !scope.takes(Hazard::Reduction)) return std::nullopt;
  return any_fold(scope, wish, extent->first, extent->second);
}

}  // namespace plumbline::fuzz::fortran
