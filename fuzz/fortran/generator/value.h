// The text of an expression, with what it takes to use that safely.
#pragma once

#include "fuzz/fortran/generator/variable.h"

namespace plumbline::fuzz::fortran {

/// How tightly its outermost operator binds. A sign binds like a sum.
enum class Tightness : std::uint8_t { Equivalence, Or, And, Not, Comparison, Sum, Product, Power, Primary };

struct Value {
  std::string text;
  double most = 1;  ///< Of its magnitude, and at least 1. Infinite for a real that statements may have changed.
  Tightness tightness = Tightness::Primary;
  std::string storage;        ///< If it is a variable or a part of one.
  std::vector<Range> bounds;  ///< If it is a whole array.
};

[[nodiscard]] Value bracketed(const Value& value);
[[nodiscard]] Value negated(const Value& value);
[[nodiscard]] Value logical_not(const Value& value);
/// With no more brackets than it needs. `op` has its blanks.
[[nodiscard]] Value joined(const Value& left, const std::string& op, const Value& right, Tightness tightness,
                           double most);

}  // namespace plumbline::fuzz::fortran
