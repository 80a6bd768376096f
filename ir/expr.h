#pragma once

#include <cstdint>
#include <memory>
#include <optional>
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
/// An index into `Program::dimensions`.
using DimensionId = std::uint32_t;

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

/// `if_true if condition else if_false`. Unless it guards, both arms are evaluated.
struct Select {
  ExprRef condition, if_true, if_false;
  bool guards = false;
};

/// A field of gt4py.next at the current point, which has an index on each dimension. Outside its array it is undefined.
struct Fetch {
  FieldId field = 0;
};

/// The current point's index on one dimension, an int32.
struct Coordinate {
  DimensionId dimension = 0;
};

/// `operand` where the index on `dimension` is `offset`, plus the current one on `from`, plus the integer `by`.
struct Move {
  DimensionId dimension = 0;
  std::optional<DimensionId> from;
  std::int64_t offset = 0;
  ExprRef by, operand;  ///< `by` may be null.
  bool is_horizontal = false;
};

/// `operand` at the neighbour that `table` names, in `slot` or else in the current one. A skipped slot has none.
struct Hop {
  FieldId table = 0;
  DimensionId dimension = 0;  ///< That of the neighbour.
  std::optional<std::int64_t> slot;
  ExprRef operand;
};

/// Combines `term` by `Add`, `Min` or `Max`, in any order, over the slots that the current row of `table` does not
/// skip. The sum of none is 0, and their least or greatest is undefined.
struct OverNeighbours {
  BinaryOp op = BinaryOp::Add;
  FieldId table = 0;
  ExprRef term;
};

/// Undefined: it stands for an element that its own statement overwrites, seen from another point.
struct Overwritten {
  FieldId field = 0;
};

/// What only gt4py.next says.
struct Pointwise {
  std::variant<Fetch, Coordinate, Move, Hop, OverNeighbours, Overwritten> node;
};

/// A typed expression. It never changes once built, so programs share subtrees freely.
struct Expr {
  std::variant<Literal, Read, Level, Cast, Unary, Binary, Select, Inquiry, Pointwise> node;
  Type type;
  SourcePos pos;
};

/// Null unless `expr` is that node of gt4py.next.
template <class Node>
const Node* pointwise_as(const Expr& expr) {
  const auto* pointwise = std::get_if<Pointwise>(&expr.node);
  return pointwise ? std::get_if<Node>(&pointwise->node) : nullptr;
}

/// The field whose element `expr` is, in any language.
inline std::optional<FieldId> field_read_by(const Expr& expr) {
  if (const auto* read = std::get_if<Read>(&expr.node)) return read->access.field;
  const Fetch* fetch = pointwise_as<Fetch>(expr);
  return fetch ? std::optional(fetch->field) : std::nullopt;
}

/// Whether its value is taken from another column.
inline bool leaves_column(const Expr& expr) {
  if (const auto* read = std::get_if<Read>(&expr.node)) return (read->access.offset.i | read->access.offset.j) != 0;
  const Move* move = pointwise_as<Move>(expr);
  return move ? move->is_horizontal : pointwise_as<Hop>(expr) != nullptr;
}

}  // namespace plumbline::ir
