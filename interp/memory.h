// The elements of all fields, for one cone of columns.
#pragma once

#include "interp/arithmetic.h"
#include "interp/stop.h"

namespace plumbline::interp {

template <class Number>
struct Value {
  Number number{};
  Poison poison;  ///< If set, `number` means nothing.
};

/// Holds what has been written. An element that has not is still what the call or its declaration made it.
template <Arithmetic A>
class Memory {
 public:
  using Number = typename A::Number;
  using Cell = Value<Number>;

  Memory(const Plan& plan, A& arithmetic) : plan_(plan), arithmetic_(arithmetic), slabs_(plan.shapes.size()) {}

  /// Forgets all writes, and makes room for those of `cone`.
  void reset(const Cone& cone) {
    std::int64_t size = 0;
    for (ir::FieldId id = 0; id < slabs_.size(); ++id) {
      const ir::Field& field = plan_.program.fields[id];
      const Shape& shape = plan_.shapes[id];
      // A scan finishes one column before it starts the next, so its locals need only one.
      const ir::Axes axes = field.role == ir::Role::ScanLocal ? ir::Axes{} : field.axes;
      const Box box = projected(cone.fields[id], axes);
      const std::int64_t column = (shape.levels.hi - shape.levels.lo + 1) * shape.components;
      const std::int64_t row = (box.j_end - box.j_begin) * column;

      Slab& slab = slabs_[id] = {box, shape, !is_empty(box)};
      slab.layout.strides = {axes.i ? row : 0, axes.j ? column : 0, axes.k ? shape.components : 0};
      slab.layout.origin = 0;
      slab.layout.origin = size - slab.layout.index_of({box.i_begin, box.j_begin, shape.levels.lo});
      size += (box.i_end - box.i_begin) * row;
    }
    cells_.assign(size, Cell{{}, kUnwritten});
  }

  [[nodiscard]] Box columns_of(ir::FieldId field) const { return slabs_[field].columns; }

  [[nodiscard]] Cell& cell(const Place& place) {
    return cells_[slabs_[place.field].layout.index_of(place.point) + place.component];
  }

  void forget(const Place& place) { cell(place).poison = kUnwritten; }

  /// Whether the element is a temporary's, and has no value.
  [[nodiscard]] static bool is_unwritten(const Cell& cell) { return cell.poison.read == kUnwritten.read; }

  [[nodiscard]] Cell read(const Place& place) {
    if (slabs_[place.field].held) {
      if (const Cell& held = cell(place); !is_unwritten(held)) return held;
    }
    const ir::Field& field = plan_.program.fields[place.field];
    if (ir::is_parameter(field.role)) {
      const std::int64_t index = plan_.shapes[place.field].index_of(place.point) + place.component;
      return {arithmetic_.number(element_of(plan_.call.arguments[place.field].array, index), field.type)};
    }
    if (field.fill) {
      const Scalar fill = scalar_of(std::get<ir::Literal>(field.fill->node));
      return {arithmetic_.cast(arithmetic_.number(fill, field.fill->type), field.fill->type, field.type)};
    }
    if constexpr (A::kCertain) {
      return {{}, kUnwritten};
    } else {
      return {arithmetic_.anything(field.type)};
    }
  }

  /// Calls `visit(place, number)` for each element of a parameter that was written in `box`.
  template <class Visit>
  void for_each_output(Box box, const Visit& visit) {
    for (ir::FieldId id = 0; id < plan_.call.arguments.size(); ++id) {
      const Box held = intersection(projected(box, plan_.program.fields[id].axes), slabs_[id].columns);
      const Shape& shape = plan_.shapes[id];
      for (std::int64_t i = held.i_begin; i < held.i_end; ++i) {
        for (std::int64_t j = held.j_begin; j < held.j_end; ++j) {
          for (std::int64_t k = shape.levels.lo; k <= shape.levels.hi; ++k) {
            for (Place place{id, {i, j, k}}; place.component < shape.components; ++place.component) {
              if (const Cell& found = cell(place); !is_unwritten(found)) visit(place, found.number);
            }
          }
        }
      }
    }
  }

 private:
  static constexpr Poison kUnwritten{~std::uint32_t{0}};

  /// A field's part of `cells_`.
  struct Slab {
    Box columns;
    Shape layout;
    bool held = false;
  };

  const Plan& plan_;
  A& arithmetic_;
  std::vector<Slab> slabs_;
  std::vector<Cell> cells_;
};

}  // namespace plumbline::interp
