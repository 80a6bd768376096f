// What the call gave, and what statements have stored since.
#pragma once

#include "interp/scalar.h"

namespace plumbline::interp {

/// It has room for some columns of each field.
template <class Value>
class Memory {
 public:
  explicit Memory(const Binding& binding) : binding_(binding), slabs_(binding.shapes.size()) {}

  /// Forgets all writes, and makes room for `columns`, which has a box for each field.
  void reset(const Boxes& columns) {
    std::int64_t size = 0;
    for (ir::FieldId id = 0; id < slabs_.size(); ++id) size = place_slab(id, columns[id], size);
    if (std::ssize(cells_) < size) cells_.resize(size);
    states_.assign(size, CellState::Unwritten);
    for (Slab& slab : slabs_) slab.cells = cells_.data(), slab.states = states_.data();
    heaps_.clear();
  }

  /// Gives a temporary without axes that many components, all unwritten. Its earlier cells stay where they are.
  void allocate(ir::FieldId field, std::int64_t components) {
    Slab& slab = slabs_[field];
    if (components > slab.capacity) {
      slab.capacity = std::max(components, 2 * slab.capacity);
      Heap& heap = heaps_.emplace_back(std::vector<Value>(slab.capacity), std::vector<CellState>(slab.capacity));
      slab.cells = heap.first.data(), slab.states = heap.second.data(), slab.layout.origin = 0;
    }
    slab.layout.components = components;
    std::fill_n(slab.states + slab.layout.origin, components, CellState::Unwritten);
    most_components_ = std::max(most_components_, components);
  }

  [[nodiscard]] std::int64_t components_of(ir::FieldId field) const { return slabs_[field].layout.components; }
  [[nodiscard]] std::int64_t most_components() const { return most_components_; }

  [[nodiscard]] Box columns_of(ir::FieldId field) const { return slabs_[field].columns; }

  /// False for a level that the field does not have.
  [[nodiscard]] bool has_level(const Place& place) const {
    const IntegerRange levels = slabs_[place.field].layout.levels;
    return place.point.k >= levels.lo && place.point.k <= levels.hi;
  }

  /// Null unless it has been written.
  [[nodiscard]] const Value* find(const Place& place) const {
    const Slab& slab = slabs_[place.field];
    if (!slab.has_room) return nullptr;
    const std::int64_t index = index_of(place);
    return slab.states[index] == CellState::Written ? &slab.cells[index] : nullptr;
  }

  [[nodiscard]] bool is_given(ir::FieldId field) const { return slabs_[field].given != nullptr; }

  /// An element of a parameter, as it came.
  [[nodiscard]] Scalar given(const Place& place) const {
    const Slab& slab = slabs_[place.field];
    return element_of(*slab.given, slab.given_layout.index_of(place.point) + place.component);
  }

  /// The cell, for a value to be put there.
  [[nodiscard]] Value& write(const Place& place) {
    const std::int64_t index = index_of(place);
    slabs_[place.field].states[index] = CellState::Written;
    return slabs_[place.field].cells[index];
  }

  void forget(const Place& place) { slabs_[place.field].states[index_of(place)] = CellState::Unwritten; }

 private:
  enum class CellState : bool { Unwritten, Written };

  using Heap = std::pair<std::vector<Value>, std::vector<CellState>>;

  /// A field's part of `cells_`, or of a heap.
  struct Slab {
    Box columns;
    Shape layout;
    bool has_room = false;
    const Array* given = nullptr;
    Shape given_layout;
    Value* cells = nullptr;
    CellState* states = nullptr;
    std::int64_t capacity = 1;
  };

  [[nodiscard]] std::int64_t index_of(const Place& place) const {
    return slabs_[place.field].layout.index_of(place.point) + place.component;
  }

  /// Gives the field the cells from `first` on, and says where they end.
  std::int64_t place_slab(ir::FieldId id, Box columns, std::int64_t first) {
    const ir::Field& field = binding_.program.fields[id];
    // A scan finishes one column before it starts the next, so its locals need only one.
    const ir::Axes axes = field.role == ir::Role::ScanLocal ? ir::Axes{} : field.axes;
    const Box box = projected(columns, axes);
    Shape layout{binding_.shapes[id].levels, binding_.shapes[id].components};
    const std::int64_t column = (layout.levels.hi - layout.levels.lo + 1) * layout.components;
    const std::int64_t row = (box.j_end - box.j_begin) * column;

    layout.strides = {axes.i ? row : 0, axes.j ? column : 0, axes.k ? layout.components : 0};
    layout.origin = first - layout.index_of({box.i_begin, box.j_begin, layout.levels.lo});
    if (!axes.k) layout.levels = {INT64_MIN, INT64_MAX};
    most_components_ = std::max(most_components_, layout.components);
    const bool is_given = ir::is_parameter(field.role) && !field.starts_undefined;
    const Array* given = is_given ? &binding_.call.arguments[id].array : nullptr;
    slabs_[id] = {box, layout, !is_empty(box), given, binding_.shapes[id]};
    return first + (box.i_end - box.i_begin) * row;
  }

  const Binding& binding_;
  std::vector<Slab> slabs_;
  std::vector<Value> cells_;
  std::vector<CellState> states_;
  std::vector<Heap> heaps_;
  std::int64_t most_components_ = 0;
};

}  // namespace plumbline::interp
