// A program with its call: which elements each field has.
#pragma once

#include "interp/box.h"
#include "ir/grid.h"

namespace plumbline::interp {

/// The integers from `lo` to `hi`, both included.
struct IntegerRange {
  std::int64_t lo, hi;
  bool operator==(const IntegerRange&) const = default;
};

constexpr IntegerRange hull(IntegerRange a, IntegerRange b) { return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)}; }

/// The levels of a block on this call. Half-open.
struct Levels {
  std::int64_t begin = 0, end = 0;
};

/// One element of any field. In gt4py.next a parameter's has its column for `point.i`, and its place in that column for
/// `component`. A temporary's has its indices in `point`, and a fourth in `component`.
struct Place {
  ir::FieldId field = 0;
  ir::Index3 point;  ///< Ignored on the axes that the field lacks.
  std::int64_t component = 0;
  bool operator==(const Place&) const = default;
};

/// What a field's elements are called, and where they lie in its array if it has one.
struct Shape {
  IntegerRange levels{0, 0};
  std::int64_t components = 1;  ///< Of one point: the product of the data dimensions.
  ir::Index3 strides;           ///< In the array; 0 on missing axes.
  std::int64_t origin = 0;

  [[nodiscard]] std::int64_t index_of(ir::Index3 point) const {
    return origin + point.i * strides.i + point.j * strides.j + point.k * strides.k;
  }
};

/// The most elements that one column may have, in all written fields together.
inline constexpr double kMaxColumnCells = 1 << 24;

struct Binding {
  Binding(const ir::Program& program, const ir::Call& call);

  const ir::Program& program;
  const ir::Call& call;
  const Box domain;
  const std::vector<bool> written;  ///< By field.
  std::vector<Shape> shapes;        ///< By field.

  /// In a parameter's array.
  [[nodiscard]] std::int64_t index_of(const Place& place) const {
    return shapes[place.field].index_of(place.point) + place.component;
  }
  [[nodiscard]] Place place_of(ir::Element element) const;
};

/// Which of a point's elements the data indices name.
[[nodiscard]] std::int64_t component_of(const ir::Field& field, const std::vector<std::int64_t>& indices);

}  // namespace plumbline::interp
