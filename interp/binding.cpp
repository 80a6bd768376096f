#include "interp/binding.h"

#include <utility>

#include "ir/extents.h"

namespace plumbline::interp {
namespace {

Shape shape_of_temporary(const ir::Field& field, std::int64_t levels) {
  Shape shape{{0, field.axes.k ? levels - 1 : 0}};
  for (const std::int64_t length : field.data_dims) {
    shape.components = static_cast<std::int64_t>(std::min(1.0 * shape.components * length, 2 * kMaxColumnCells));
  }
  return shape;
}

Shape shape_of_parameter(const ir::Field& field, const ir::Argument& argument) {
  Shape shape;
  for (const std::int64_t length : field.data_dims) shape.components *= length;
  std::size_t axis = argument.array.shape.size() - field.data_dims.size();
  std::int64_t stride = shape.components;
  const auto take_axis = [&] { return std::exchange(stride, stride * argument.array.shape[--axis]); };
  if (field.axes.k) {
    shape.strides.k = take_axis();
    shape.levels = {-argument.origin.k, argument.array.shape[axis] - argument.origin.k - 1};
  }
  if (field.axes.j) shape.strides.j = take_axis();
  if (field.axes.i) shape.strides.i = take_axis();
  shape.origin = shape.index_of(argument.origin);
  return shape;
}

Shape shape_by_columns(const ir::Grid& grid) {
  const std::int64_t length = std::max<std::int64_t>(grid.column_length(), 1);
  return {.components = length, .strides = {.i = length}};
}

}  // namespace

Binding::Binding(const ir::Program& program, const ir::Call& call)
    : program(program), call(call), domain{0, call.domain.i, 0, call.domain.j}, written(ir::written_fields(program)) {
  const ir::Extents extents = ir::compute_extents(program);
  for (ir::FieldId id = 0; id < program.fields.size(); ++id) {
    const ir::Field& field = program.fields[id];
    if (!ir::is_parameter(field.role)) {
      shapes.push_back(shape_of_temporary(field, call.domain.k));
    } else if (program.script) {
      shapes.push_back(shape_by_columns(ir::grid_of(program, call, id)));
    } else {
      shapes.push_back(extents.fields[id] ? shape_of_parameter(field, call.arguments[id]) : Shape{});
    }
  }
}

Place Binding::place_of(ir::Element element) const {
  const std::int64_t components = shapes[element.field].components;
  if (program.script) return {element.field, {element.index / components}, element.index % components};
  const ir::Position position = ir::grid_of(program, call, element.field).position_of(element.index);
  return {element.field, ir::from_axes(program.fields[element.field].axes, position), element.index % components};
}

std::int64_t component_of(const ir::Field& field, const std::vector<std::int64_t>& indices) {
  std::int64_t component = 0;
  for (std::size_t n = 0; n < indices.size(); ++n) component = component * field.data_dims[n] + indices[n];
  return component;
}

}  // namespace plumbline::interp
