// Expressions of a given type, kind and shape. None has a side effect, divides by zero or overflows.
#pragma once

#include <optional>

#include "fuzz/fortran/generator/scope.h"
#include "fuzz/fortran/generator/value.h"

namespace plumbline::fuzz::fortran {

struct Wish {
  Sort sort = Sort::Double;
  Shape shape;
  int depth = 2;
  bool steady = false;               ///< It reads nothing that statements change, so its size is bounded.
  std::optional<Variable> favoured;  ///< To be read if it fits, such as the target of the assignment.

  /// For an operand.
  [[nodiscard]] Wish below() const;
  [[nodiscard]] Wish of(Sort other) const;
  [[nodiscard]] Wish shaped(Shape other) const;
  [[nodiscard]] Wish made_steady() const;
  [[nodiscard]] Wish leaf() const;
  /// For a second operand, which may be a scalar.
  [[nodiscard]] Wish beside() const;
};

[[nodiscard]] Value any_value(Scope& scope, const Wish& wish);
/// A value that a variable of that very sort may hold.
[[nodiscard]] Value any_storable(Scope& scope, const Wish& wish);
/// The same, or one that an assignment converts to it.
[[nodiscard]] Value any_assignable(Scope& scope, const Wish& wish);
[[nodiscard]] std::string any_condition(Scope& scope, const Shape& shape = {});

/// For a variable that statements compute.
[[nodiscard]] Sort any_sort(Scope& scope);

/// The ways to make a value that are in other files. Each gives nothing where it does not apply.
[[nodiscard]] std::optional<Value> any_elemental_intrinsic(Scope& scope, const Wish& wish);
[[nodiscard]] std::optional<Value> any_reduction(Scope& scope, const Wish& wish);
[[nodiscard]] std::optional<Value> any_function_call(Scope& scope, const Wish& wish);

/// Never zero. An integer for an integer wish.
[[nodiscard]] Value any_divisor(Scope& scope, const Wish& wish);
/// An integer as it is if it cannot pass `most`, and else its remainder.
[[nodiscard]] Value limited(const Value& integer, double most);

}  // namespace plumbline::fuzz::fortran
