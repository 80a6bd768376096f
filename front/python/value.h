// What a name outside a stencil's body can hold, as far as a stencil can tell.
#pragma once

#include <optional>

#include "front/python/syntax.h"
#include "ir/program.h"

namespace plumbline::front {

/// When a name is looked up: as `line` runs, or if `late` at any time after that.
struct Place {
  const Line* line = nullptr;
  bool late = false;
  bool in_body = false;  ///< From inside the `def` at `line`, which does not see the names of a class around it.
};

struct None {
  bool operator==(const None&) const = default;
};

/// A scalar type. Python's own are bool, int64 and float64 until a stencil's literal precision says otherwise.
struct DType {
  Type type = Type::Float64;
  bool python = false;
  bool operator==(const DType&) const = default;
};

struct Number {
  DType dtype;
  std::int64_t integer = 0;  ///< For bools and integers.
  double real = 0;           ///< For floats.

  [[nodiscard]] double as_double() const { return is_float(dtype.type) ? real : static_cast<double>(integer); }
  bool operator==(const Number&) const = default;
};

/// As in `I[-1] + 2`.
struct Position {
  ir::Axes axis;
  bool from_end = false;
  std::int64_t offset = 0;
  bool operator==(const Position&) const = default;
};

struct FieldType {
  ir::Axes axes;
  Type type = Type::Float64;
  std::vector<std::int64_t> data_dims;
  std::optional<std::string> key;  ///< In `Field["T"]`: the entry of a stencil's `dtypes` that settles `type`.
  bool operator==(const FieldType&) const = default;
};

/// A module, or something in one that is known only by its name.
struct Symbol {
  std::string path;     ///< As in `numpy.sqrt`. All modules that export the language are called `gtscript`.
  std::string spelled;  ///< As the file calls it.
  bool operator==(const Symbol& other) const { return path == other.path; }
};

/// A `def` or a `class`.
struct Definition {
  const Line* line = nullptr;
  bool operator==(const Definition&) const = default;
};

/// A dictionary, or with `attributes` an object. An entry is evaluated only when it is needed.
struct Dictionary {
  std::shared_ptr<const Node> entries;  ///< Its parts are slices, keywords or starred.
  Place place;
  bool attributes = false;
  SourcePos made;              ///< The expression that makes it, if other code may change it.
  const Line* type = nullptr;  ///< The class of an instance, whose `entries` are those given to its constructor.
  bool operator==(const Dictionary& other) const { return entries == other.entries; }
};

struct Value;
using Sequence = std::shared_ptr<const std::vector<Value>>;

/// What a library makes of its arguments, as `Dimension("K")` and `tuple[float, bool]` do.
struct Construct {
  std::string name;
  Sequence parts;

  [[nodiscard]] const Value& operator[](std::size_t at) const;
  bool operator==(const Construct&) const = default;
};

struct Value {
  std::variant<None, Number, std::string, Sequence, Dictionary, DType, ir::Axes, Position, FieldType, Symbol,
               Definition, Construct>
      held;

  template <class Alternative>
  [[nodiscard]] const Alternative* as() const {
    return std::get_if<Alternative>(&held);
  }
  /// Whether it is the symbol at `path`.
  [[nodiscard]] bool is(std::string_view path) const { return as<Symbol>() && as<Symbol>()->path == path; }
  /// Null unless it is a construct of that name.
  [[nodiscard]] const Construct* made_by(std::string_view name) const {
    return as<Construct>() && as<Construct>()->name == name ? as<Construct>() : nullptr;
  }
  bool operator==(const Value&) const = default;
};

inline const Value& Construct::operator[](std::size_t at) const { return (*parts)[at]; }

/// Null unless `value` is a class.
[[nodiscard]] inline const Line* class_in(const Value& value) {
  return value.as<Definition>() && value.as<Definition>()->line->is("class") ? value.as<Definition>()->line : nullptr;
}

[[nodiscard]] inline Number python_bool(bool value) { return {{Type::Bool, true}, value}; }
[[nodiscard]] inline Number python_int(std::int64_t value) { return {{Type::Int64, true}, value}; }
[[nodiscard]] inline Number python_float(double value) { return {{Type::Float64, true}, 0, value}; }

/// Gives up on a constant. Whoever looked up its name adds the `-D` that would supply it.
[[noreturn]] void cannot_evaluate(const SourcePos& pos, std::string_view why);

/// Throws `InputError` if `value` comes from a module that Plumbline does not read.
void require_known(const Value& value, const SourcePos& pos);

/// The axes that `IJ` or `(I, J)` names; nothing for any other value.
[[nodiscard]] std::optional<ir::Axes> axes_in(const Value& value, const SourcePos& pos);

// Arithmetic by the rules of Python and NumPy 2. Where they would raise or wrap, these throw `InputError`.

[[nodiscard]] Number number_of(const Node& literal);
[[nodiscard]] Number converted(Number number, DType dtype, const SourcePos& pos);
[[nodiscard]] bool truth_of(const Value& value, const SourcePos& pos);
[[nodiscard]] Value apply(std::string_view op, const Value& operand, const SourcePos& pos);
[[nodiscard]] Value apply(std::string_view op, const Value& lhs, const Value& rhs, const SourcePos& pos);
[[nodiscard]] bool are_equal(const Value& lhs, const Value& rhs, const SourcePos& pos);

}  // namespace plumbline::front
