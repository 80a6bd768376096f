#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ir/expr.h"

namespace plumbline::ir {

/// A set of spatial axes.
struct Axes {
  bool i = false, j = false, k = false;
  bool operator==(const Axes&) const = default;
};
inline constexpr Axes kIJK{true, true, true};
inline constexpr Axes kIJ{true, true, false};

enum class Role : std::uint8_t {
  Field,      ///< An array parameter. With no axes it is a table, or without data dimensions a `Scalar[T]` result.
  Scalar,     ///< A read-only scalar parameter.
  Temporary,  ///< Has exactly `nk` levels. Its unwritten points have no value.
  ScanLocal,  ///< A carry member, parameter or variable of one scan: one value a column, with axes IJ, never offset.
};

struct Field {
  std::string name;  ///< A Python identifier, unique in its program.
  Role role = Role::Temporary;
  Type type = Type::Float64;
  Axes axes = kIJK;
  std::vector<std::int64_t> data_dims;
  ExprRef fill;  ///< For a temporary declared before the computations: the literal that all of it starts as.
  SourcePos pos;
};

constexpr bool is_parameter(Role role) { return role == Role::Field || role == Role::Scalar; }

/// A position on an axis of size `n`: `offset`, or `n + offset` if counted from the end.
/// So an interval's end `None` is `{true, 0}`, and a region's `I[-1]` is `{true, -1}`.
struct Bound {
  bool from_end = false;
  int offset = 0;

  [[nodiscard]] constexpr std::int64_t at(std::int64_t n) const { return from_end ? n + offset : offset; }
  /// Orders bounds as they lie on a long axis.
  auto operator<=>(const Bound&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 is mistaken
};

/// The levels from `start` up to, but not including, `end`.
struct Interval {
  Bound start{false, 0}, end{true, 0};
  bool operator==(const Interval&) const = default;
};

/// A half-open range on a horizontal axis. A missing end is unbounded.
struct Span {
  std::optional<Bound> start, end;
  bool operator==(const Span&) const = default;
};

struct Stmt;
using StmtRef = std::shared_ptr<const Stmt>;
using Body = std::vector<StmtRef>;

/// `value` has the target's type. The value and the target's indices are evaluated before the store.
struct Assign {
  Access target;
  ExprRef value;
};

struct If {
  ExprRef condition;
  Body then_body, else_body;
};

struct While {
  ExprRef condition;
  Body body;
};

/// Python's `for counter in range(start, stop, step)`. The three are integers, evaluated once. Each round converts the
/// next value and stores it in `counter`, an integer temporary; assigning to that does not alter the rounds to come.
/// A step of zero, or a next value that overflows int64, has no meaning.
struct For {
  FieldId counter = 0;
  ExprRef start, stop, step;
  Body body;
};

/// Runs its body only at the points within both spans.
struct Region {
  Span i, j;
  Body body;
};

/// A sweep along its block's interval. The carries start as their `init`. At each level the arguments are stored, the
/// body runs, every `next` is evaluated, and then each becomes its carry and is converted and stored in its target.
/// The body and the `next` values touch only this scan's locals; but for the carries, these are unwritten at the start
/// of each level. It stands directly in a PARALLEL block.
struct Scan {
  struct Argument {
    FieldId local = 0;
    ExprRef value;  ///< Has the local's type.
  };
  struct Member {
    FieldId carry = 0;
    ExprRef init;        ///< A literal of the carry's type.
    ExprRef next;        ///< Has the carry's type.
    FieldId target = 0;  ///< Has axes IJK and no data dimensions.
  };
  bool forward = true;
  std::vector<Argument> arguments;
  Body body;
  std::vector<Member> members;  ///< Nested tuples are flattened.
};

enum class ReduceKind : std::uint8_t { Sum, Min, Max, MinMax };

/// Combines `value`, an integer or float, in its own type, over the domain and its block's interval, along `over`.
/// The result is converted and stored after all reads. It stands directly in a PARALLEL block and is never extended.
struct Reduce {
  ReduceKind kind = ReduceKind::Sum;
  Axes over;
  ExprRef value;
  std::vector<FieldId> targets;  ///< One, or the least and the greatest. Each lacks exactly the axes `over`.
};

struct Stmt {
  std::variant<Assign, If, While, For, Region, Scan, Reduce> node;
  SourcePos pos;
};

enum class Order : std::uint8_t { Parallel, Forward, Backward };

/// The statements directly in a block are its *top-level* statements. In a legal program no point of a top-level
/// statement touches what another of its points writes at the same time, so each point can run the whole of it alone.
struct Block {
  Interval interval;
  Body body;
  SourcePos pos;
};

struct Computation {
  Order order = Order::Parallel;
  std::vector<Block> blocks;
  SourcePos pos;
};

/// One stencil, with functions inlined and externals and constants replaced by their values.
struct Program {
  std::string name;
  std::vector<Field> fields;  ///< The parameters come first, in the order of the signature.
  std::vector<Computation> computations;
  Type literal_int = Type::Int64;      ///< The type of plain integer literals and of `K`.
  Type literal_float = Type::Float64;  ///< The type of plain float literals.
  SourcePos pos;
  std::map<std::string, std::string> definitions;  ///< What it took, besides the text at `pos`, to read it.
};

}  // namespace plumbline::ir
