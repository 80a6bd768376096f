#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "data/type.h"
#include "support/diagnostic.h"

namespace plumbline::ir {

/// An index into `Program::fields`.
using FieldId = std::size_t;
/// An index into `Program::views`, whose first entry stands for none.
using ViewId = std::uint32_t;
/// An index into `Program::dummies`, whose first entry stands for none.
using DummyId = std::uint32_t;

struct Expr;
using ExprRef = std::shared_ptr<const Expr>;

struct Offset {
  int i = 0, j = 0, k = 0;
  bool operator==(const Offset&) const = default;
};

/// One element of a field, relative to the current point. Offsets on axes that the field lacks are zero.
struct Access {
  FieldId field = 0;
  Offset offset;
  ExprRef level;                 ///< If set, an integer: a run-time K offset. `offset.k` is then zero.
  bool absolute = false;         ///< `level` counts from the field's origin, not from the current level.
  std::vector<ExprRef> indices;  ///< An integer for each data dimension, or for each dimension of `view`.
  ViewId view = 0;               ///< If set, the indices are subscripts of this view of the field.
  DummyId dummy = 0;             ///< The dummy argument by whose name it is reached, if any.
};

/// Bools (0 or 1) and integers hold the first alternative, floats the second. A float32 holds a value that fits one.
struct Literal {
  std::variant<std::int64_t, double> value;
};

struct Read {
  Access access;
};

/// `K`: the current level, 0 at the bottom of the domain.
struct Level {};

/// What a view is like at present. Its extent and lower bound on one dimension are int32.
struct Inquiry {
  enum class Kind : std::uint8_t { Lower, Extent, Exists };
  Kind kind = Kind::Exists;
  ViewId view = 0;
  std::size_t dimension = 0;
};

/// Converts to the expression's type: floats round to nearest or truncate to an integer, integers wrap, bool is `!= 0`.
struct Cast {
  ExprRef operand;
  bool written = false;  ///< False for the conversions that promotion and stores imply.
};

enum class UnaryOp : std::uint8_t {
  // clang-format off
  Negate, Not, Abs, Floor, Ceil, Trunc, Round, RoundAway, IsNan, IsInf, SignBit, IsFinite, Sqrt,
  // Library functions: an implementation may be some ulp off.
  Cbrt, Exp, Log, Log10, Gamma, Erf, Erfc, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh,
  // clang-format on
};

/// The operand has the expression's type, but for those from `IsNan` to `IsFinite`, which take a float and give a bool.
/// `Not` takes a bool; `Negate`, `Abs`, `Floor`, `Ceil` and `Trunc` an integer or a float; all others a float.
struct Unary {
  UnaryOp op;
  ExprRef operand;
};

enum class BinaryOp : std::uint8_t {
  // clang-format off
  Add, Subtract, Multiply, Divide, Modulo, Power, WholePower, Min, Max,
  Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, And, Or,
  // clang-format on
};

constexpr bool is_power(BinaryOp op) { return op == BinaryOp::Power || op == BinaryOp::WholePower; }
constexpr bool is_comparison(BinaryOp op) { return op >= BinaryOp::Less && op <= BinaryOp::NotEqual; }

/// Both operands have one type, which is the expression's unless it compares. `And` and `Or` take bools alone, and
/// arithmetic no bools. `Divide` truncates integers, and `Modulo` takes the divisor's sign. `WholePower` takes floats,
/// of which the second is whole, and is products in any order. Both operands are always evaluated.
struct Binary {
  BinaryOp op;
  ExprRef lhs, rhs;
};

/// `if_true if condition else if_false`. It does not guard: indices in both arms must be in range.
struct Select {
  ExprRef condition, if_true, if_false;
};

/// A typed expression. It never changes once built, so programs share subtrees freely.
struct Expr {
  std::variant<Literal, Read, Level, Cast, Unary, Binary, Select, Inquiry> node;
  Type type;
  SourcePos pos;
};

}  // namespace plumbline::ir
