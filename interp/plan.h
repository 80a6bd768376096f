// Where each statement runs, and what a box of columns depends on.
#pragma once

#include <algorithm>

#include "interp/oracle.h"

namespace plumbline::interp {

constexpr bool is_empty(Box box) { return box.i_begin >= box.i_end || box.j_begin >= box.j_end; }

constexpr Box intersection(Box a, Box b) {
  return {std::max(a.i_begin, b.i_begin), std::min(a.i_end, b.i_end), std::max(a.j_begin, b.j_begin),
          std::min(a.j_end, b.j_end)};
}

/// The columns that `region` lets through. An open end lies beyond any statement's range.
[[nodiscard]] Box columns_of(const ir::Region& region, ir::Index3 domain);

/// `box`, with the one position 0 on each axis that `axes` lacks.
[[nodiscard]] Box projected(Box box, ir::Axes axes);

/// The integers from `lo` to `hi`, both included.
struct IntegerRange {
  std::int64_t lo, hi;
  bool operator==(const IntegerRange&) const = default;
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

/// The shape of a parameter that the program uses.
[[nodiscard]] Shape shape_of(const ir::Field& field, const ir::Argument& argument);

/// Which of a point's elements the data indices name.
[[nodiscard]] std::int64_t component_of(const ir::Field& field, const std::vector<std::int64_t>& indices);

/// A top-level statement.
struct Step {
  /// A read or write of a field that some statement writes.
  struct Touch {
    ir::FieldId field;
    bool writes;
    ir::Offset offset;
    Box region;
  };

  const ir::Stmt* stmt;
  Box range;           ///< The domain, widened by the statement's extent.
  bool spans_columns;  ///< It reduces over I or J.
  std::vector<Touch> touches;
};

/// A block, on this call's levels.
struct Stage {
  ir::Order order;
  std::int64_t k_begin, k_end;
  std::size_t first_step, end_step;
};

/// All that is needed to compute some columns.
struct Cone {
  /// The columns on which each step runs: on its sweep's last level, on the one before, and so on while they grow.
  std::vector<std::vector<Box>> steps;
  std::vector<Box> fields;  ///< The columns in which each written field is touched.

  [[nodiscard]] Box columns_of(std::size_t step, std::size_t levels_to_come) const {
    return steps[step][std::min(levels_to_come, steps[step].size() - 1)];
  }
};

class Plan {
 public:
  Plan(const ir::Program& program, const ir::Call& call);

  const ir::Program& program;
  const ir::Call& call;
  const Box domain;
  const std::vector<bool> written;  ///< By field.
  std::vector<Shape> shapes;        ///< By field.
  std::vector<Step> steps;
  std::vector<Stage> stages;

  /// Every step runs on `box` widened by its extent, and further wherever a later one reads its results.
  /// Unless `box` is the domain, reductions that span columns count as known.
  [[nodiscard]] Cone cone_of(Box box) const;
  /// Only what the reduction `step` needs for its terms in `box`. Earlier ones that span columns count as known.
  [[nodiscard]] Cone cone_of_terms(std::size_t step, Box box) const;

  /// Cuts `boxes`, or without any the domain, into pieces whose fields have about `cells` elements in all.
  [[nodiscard]] Boxes tiles(const Boxes& boxes, std::int64_t cells) const;
  /// Such pieces of the domain that, taken in turn, give its columns in I, J order.
  [[nodiscard]] Boxes rows(std::int64_t cells) const;

 private:
  [[nodiscard]] Cone close(std::vector<Box> columns, std::size_t first_unknown) const;
  [[nodiscard]] std::int64_t columns_within(std::int64_t cells) const;
};

}  // namespace plumbline::interp
