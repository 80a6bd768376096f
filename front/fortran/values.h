// What names and expressions stand for while a routine is lowered.
#pragma once

#include "front/fortran/nodes.h"
#include "front/fortran/scope.h"

namespace plumbline::front::fortran {

struct DataType {
  enum class Base : std::uint8_t { Integer, Real, Logical, Character, Derived };

  Base base = Base::Integer;
  int kind = 4;
  const Symbol* derived = nullptr;
  std::optional<std::int64_t> length;  ///< Of a character, where it is constant.

  [[nodiscard]] bool is(Base other) const { return base == other; }
  [[nodiscard]] bool is_number() const { return base <= Base::Real; }
  /// Whether an argument of this type may be passed for a dummy of that.
  [[nodiscard]] bool matches(const DataType& other) const {
    return base == other.base && kind == other.kind && derived == other.derived;
  }

  /// A text is stored as a number that stands for it.
  [[nodiscard]] Type stored() const;
  [[nodiscard]] static DataType of(Type type);
  [[nodiscard]] std::string spelling() const;
};

/// An integer for each dimension of an array value, counted from 1.
using Position = std::vector<ExprRef>;
using Extents = std::vector<ExprRef>;

struct Record;

/// Storage with a name, or a part of it.
struct Variable {
  struct Dimension {
    ExprRef lower, extent;
  };

  std::string name;
  DataType type;
  ir::Access access;  ///< A scalar that is an array's element has its subscripts. An array has none.
  std::vector<Dimension> dimensions;
  const Symbol* symbol = nullptr;  ///< Null for a part of a variable.
  bool is_deferred = false;        ///< It may be allocated.
  bool is_absent = false, is_assumed_size = false;
  std::shared_ptr<const std::vector<ExprRef>> constant;  ///< If it cannot change: its literals, in Fortran's order.
  std::optional<std::string> text;                       ///< Of a constant character.
  /// Of a derived type, which has no field of its own. Each component of an array has that array's dimensions first.
  std::shared_ptr<Record> record;

  [[nodiscard]] std::size_t rank() const { return dimensions.size(); }
  [[nodiscard]] Extents extents() const;
  /// Where those subscripts lie in Fortran's order, if they and the bounds are constant and they are in range.
  [[nodiscard]] std::optional<std::int64_t> offset_of(const std::vector<ExprRef>& subscripts) const;
};

/// Components are made when they are first named, so those that a routine leaves alone are no inputs.
struct Record {
  std::function<Variable(const Symbol&)> make;
  std::map<const Symbol*, Variable> components;
};

/// The value of an expression. An array is never computed as a whole: `at` gives one element.
struct Operand {
  DataType type;
  Extents extents;
  std::function<ExprRef(const Position&)> at;        ///< It may emit statements. A derived type has none.
  std::function<ir::Access(const Position&)> place;  ///< If it may be assigned to.
  std::optional<Variable> variable;                  ///< If it may be passed by reference.
  std::optional<std::string> text;
  std::function<void()> require_distinct;  ///< With vector subscripts: emits the check that it has no element twice.

  [[nodiscard]] std::size_t rank() const { return extents.size(); }
  [[nodiscard]] ExprRef value() const { return at({}); }
  [[nodiscard]] static Operand of(const ExprRef& scalar);
};

}  // namespace plumbline::front::fortran
