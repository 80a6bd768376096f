// Elements by one flat index, and the named axes that turn it into a position. What judges and reports results knows
// no more of a program's shape than this.
#pragma once

#include "ir/call.h"

namespace plumbline::ir {

/// One element of a parameter's array.
struct Element {
  FieldId field = 0;
  std::int64_t index = 0;
  auto operator<=>(const Element&) const = default;
};

struct Axis {
  enum class Kind : std::uint8_t { Horizontal, Local, Vertical, Data, Subscript };

  std::string name;  ///< As the language spells it. A data dimension has none, nor has one of a Fortran array.
  Kind kind = Kind::Horizontal;
  std::int64_t points = 1;         ///< Of the domain.
  std::int64_t length = points;    ///< Of the array, halo included.
  std::int64_t origin = 0;         ///< Where point 0 lies in the array.
  std::int64_t column_stride = 0;  ///< What a step along it adds to the number of a column.
  /// Of a dimension of gt4py.next, whose points are all of its array's: the index of the first.
  std::optional<std::int64_t> start;

  /// Whether it counts the elements at one point.
  [[nodiscard]] bool is_within_point() const { return kind >= Kind::Data; }
  /// Its name as a variable, as in `i = 3`.
  [[nodiscard]] std::string label() const;
};

/// A number for each axis, counted from its origin, and so negative in a halo. In gt4py.next, the index itself.
using Position = std::vector<std::int64_t>;

/// The axes of an array in C order: the horizontal ones, then the vertical one, then the data dimensions.
/// A *column* is all that lies at one horizontal position. Those of the domain are numbered in that order too. In
/// gt4py.next each array numbers its own, so column 5 of a call may be one cell and one edge.
struct Grid {
  std::vector<Axis> axes;

  [[nodiscard]] std::vector<Axis> axes_of(Axis::Kind kind) const;
  /// The product of the points on those.
  [[nodiscard]] std::int64_t count(Axis::Kind kind) const;
  /// Where the axis of that name stands, if there is one.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& name) const;

  [[nodiscard]] Position position_of(std::int64_t index) const;
  /// Nothing if it lies outside the array.
  [[nodiscard]] std::optional<std::int64_t> index_of(const Position& position) const;

  /// The column that holds an element; on a horizontal axis that the array lacks, the first. Nothing in the halo.
  [[nodiscard]] std::optional<std::int64_t> column_of(std::int64_t index) const;
  /// The elements of a column have the indices from this one on.
  [[nodiscard]] std::int64_t start_of_column(std::int64_t column) const;
  [[nodiscard]] std::int64_t column_length() const;
};

/// That of the domain.
[[nodiscard]] Grid grid_of(const Call& call);
/// That of a parameter's array. One of a field without an array just covers the domain.
[[nodiscard]] Grid grid_of(const Program& program, const Call& call, FieldId id);

/// An element as people are told of it.
struct Location {
  std::string field;  ///< Empty for a point of the domain.
  std::vector<Axis> axes;
  Position position;
};

[[nodiscard]] Location locate(const Program& program, const Call& call, Element element);

/// As in `out(i=1, j=2, k=3)[0]`, or for Fortran `out(1, 2)`.
[[nodiscard]] std::string spell(const Location& location);

}  // namespace plumbline::ir
