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
  std::string name;  ///< Unique among the parameters. In GTScript it is a Python identifier, and unique.
  Role role = Role::Temporary;
  Type type = Type::Float64;
  Axes axes = kIJK;
  std::vector<std::int64_t> data_dims;
  ExprRef fill;  ///< For a temporary declared before the computations: the literal that all of it starts as.
  SourcePos pos;
  /// Of a Fortran parameter, which has a data dimension for each of its own. Its call gives it these and their lengths.
  std::vector<std::int64_t> lower_bounds;
  bool starts_undefined = false;  ///< A parameter with `INTENT(OUT)`: what the call gives it has no meaning.
  bool is_made = false;           ///< A lowering made it, and the source has no name for it.
  bool is_text = false;           ///< It holds a number that stands for a text.
  /// In gt4py.next, in the order of its array. It then has no axes and no data dimensions, and its call gives the
  /// ranges.
  std::vector<DimensionId> dimensions;
  bool is_table = false;  ///< A neighbour table, of int32 or int64. Its second dimension is the local one.
};

/// One of gt4py.next. The dimensions of a field are in the order of their kinds, and then of their names.
struct Dimension {
  enum class Kind : std::uint8_t { Horizontal, Local, Vertical };
  Kind kind = Kind::Horizontal;
  std::string name;
  auto operator<=>(const Dimension&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 is mistaken
};
inline constexpr std::size_t kMaxDimensions = 4;
/// What a table holds in a slot that has no neighbour.
inline constexpr std::int64_t kSkipped = -1;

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
  /// Fortran's `DO`: it includes `stop`, and the counter also takes the first value that has no round.
  bool is_do = false;
  ExprRef until;  ///< Of a `DO`, or null: a bool that ends the loop, before the counter moves on.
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
/// In gt4py.next it runs along `axis`, over the least interval that holds every level which is asked of its targets.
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
  DimensionId axis = 0;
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

/// The bounds of one dimension, both included. They are integers.
struct Range {
  ExprRef lower, upper;
};

/// Makes `view` the whole of a parameter's array. An upper bound that is given must fit that.
struct Adopt {
  FieldId field = 0;
  ViewId view = 0;
  std::vector<Range> ranges;
};

/// Gives a temporary new elements, all unwritten, of which `view` is the whole. A scalar has no view.
struct Allocate {
  FieldId field = 0;
  ViewId view = 0;
  std::vector<Range> ranges;
  bool outlives_block = false;  ///< It may be used after the branch or loop that it stands in.
};

/// `view` ceases to exist.
struct Release {
  ViewId view = 0;
};

/// Makes `view` a section of `parent`, with a lower bound for each subscript that is a triplet.
struct Section {
  struct Subscript {
    ExprRef first, last, step;  ///< A single subscript has `first` alone.
  };
  ViewId view = 0, parent = 0;
  std::vector<Subscript> subscripts;
  std::vector<ExprRef> lower_bounds;
};

/// Sequence association: makes `view` the elements of `parent` in Fortran's order, from those subscripts on or, if
/// there are none, from its first. Without a last upper bound it takes all that remain.
struct Sequence {
  ViewId view = 0, parent = 0;
  std::vector<ExprRef> start;
  std::vector<Range> ranges;
};

/// What `read` names becomes undefined: one element or, if it has a view and no subscripts, all of that.
struct Undefine {
  ExprRef read;
};

/// Runs `body` with `counter` from 1 to `count`, and stores in `target` the sum, in any order, of `term` after each.
struct Fold {
  FieldId counter = 0, target = 0;
  ExprRef count, term;
  Body body;
};

/// The run has no meaning unless `condition` holds. Each `{}` in `message` stands for one of `shown`, an integer.
struct Require {
  ExprRef condition;
  std::string rule, message, help;
  std::vector<ExprRef> shown;
};

/// Runs the body of a procedure. An element of `field` that it writes by the name of one of `dummies` may be touched by
/// no other name, and one that it writes by another name not by theirs.
struct Unaliased {
  FieldId field = 0;
  std::vector<DummyId> dummies;
  Body body;
};

/// gt4py.next: `value` goes into a parameter, at each point of a box. Nothing reads it back; a later statement reads a
/// temporary that is `value` within the box, and the earlier one outside it.
struct Store {
  struct Extent {
    ExprRef start, stop;  ///< Integers that depend on no point. `stop` is left out.
  };
  FieldId target = 0;
  ExprRef value;
  std::vector<Extent> box;
};

/// What no GTScript does.
struct Action {
  std::variant<Adopt, Allocate, Release, Section, Sequence, Undefine, Fold, Require, Unaliased, Store> node;
};

struct Stmt {
  std::variant<Assign, If, While, For, Region, Scan, Reduce, Action> node;
  SourcePos pos;
};

/// `std::visit`, for code that only GTScript programs reach. It needs no arm for the nodes of other languages.
template <class Visitor, class First, class... Others>
auto visit_gtscript(const Visitor& visitor, const std::variant<First, Others...>& node) {
  const auto arm = [&]<class Node>(const Node& held) -> std::invoke_result_t<Visitor, const First&> {
    if constexpr (std::is_same_v<Node, Inquiry> || std::is_same_v<Node, Pointwise> || std::is_same_v<Node, Action>) {
      throw std::logic_error("another language has come where only GTScript may");
    } else {
      return visitor(held);
    }
  };
  return std::visit(arm, node);
}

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

/// A name for elements of a field, with bounds that a statement gives it at run time.
struct ArrayView {
  std::string name;
  FieldId field = 0;
  std::size_t rank = 0;
};

/// A dummy argument, in one call.
struct Dummy {
  std::string name;
  DummyId actual = 0;  ///< The caller's own dummy, if that is what it was given.
};

enum class Language : std::uint8_t { GTScript, Fortran, Next };

struct Routine;
struct Script;

/// A Fortran routine is a program of one point. Its first computation only sets up what the call gives it.
/// A program of gt4py.next has a block for each of its statements. There an assignment *defines* a temporary, which is
/// computed where a store needs it, and view `n + 1` is the whole of parameter `n`.
/// One stencil or routine, with functions inlined and externals and constants replaced by their values.
struct Program {
  std::string name;
  std::vector<Field> fields;  ///< The parameters come first, in the order of the signature.
  std::vector<Computation> computations;
  Type literal_int = Type::Int64;      ///< The type of plain integer literals and of `K`.
  Type literal_float = Type::Float64;  ///< The type of plain float literals.
  SourcePos pos;
  std::map<std::string, std::string> definitions;  ///< What it took, besides the text at `pos`, to read it.
  Language language = Language::GTScript;
  std::vector<ArrayView> views{{}};
  std::vector<Dummy> dummies{{}};
  std::shared_ptr<const Routine> routine;  ///< Null unless it is Fortran.
  std::vector<Dimension> dimensions;
  std::shared_ptr<const Script> script;  ///< Null unless it is gt4py.next.
};

}  // namespace plumbline::ir
