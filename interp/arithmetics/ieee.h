#pragma once

#include "interp/arithmetic.h"

namespace plumbline::interp {

/// Machine floats, with each operation rounded as written and functions correctly rounded.
/// Where the language leaves a choice: `min` and `max` pass a NaN on, and put -0.0 below 0.0.
struct Ieee : CertainArithmetic<Ieee, Scalar> {
  using Number = Scalar;
  static constexpr std::int64_t kCells = 1 << 19;

  static Scalar number(Scalar value, Type) { return value; }
  static IntegerRange range(Scalar x) { return {x.integer, x.integer}; }

  static Scalar cast(Scalar x, Type from, Type to);
  static Scalar unary(ir::UnaryOp op, Type type, Scalar x);
  static Scalar binary(ir::BinaryOp op, Type type, Scalar a, Scalar b);
  /// `a % b` with the dividend's sign, as in C.
  static Scalar truncated_modulo(Type type, Scalar a, Scalar b);
};

}  // namespace plumbline::interp
