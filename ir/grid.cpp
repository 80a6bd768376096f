#include "ir/grid.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "ir/spelling.h"
#include "support/text.h"

namespace plumbline::ir {

namespace {

Grid grid_of_dimensions(const Program& program, const Field& field, const Argument& argument) {
  constexpr Axis::Kind kKinds[] = {Axis::Kind::Horizontal, Axis::Kind::Local, Axis::Kind::Vertical};
  Grid grid{std::vector<Axis>(field.dimensions.size())};
  std::int64_t columns = 1;
  for (std::size_t n = grid.axes.size(); n-- > 0;) {
    const Dimension& dimension = program.dimensions[field.dimensions[n]];
    Axis& axis =
        grid.axes[n] = {dimension.name, kKinds[static_cast<std::size_t>(dimension.kind)], argument.array.shape[n]};
    axis.start = argument.starts[n];
    if (axis.kind == Axis::Kind::Horizontal) axis.column_stride = std::exchange(columns, columns * axis.points);
  }
  return grid;
}

}  // namespace

std::string Axis::label() const { return start ? name : lower_case(name); }

std::vector<Axis> Grid::axes_of(Axis::Kind kind) const {
  std::vector<Axis> chosen = axes;
  std::erase_if(chosen, [&](const Axis& axis) { return axis.kind != kind; });
  return chosen;
}

std::int64_t Grid::count(Axis::Kind kind) const {
  std::int64_t points = 1;
  for (const Axis& axis : axes) points *= axis.kind == kind ? axis.points : 1;
  return points;
}

std::optional<std::size_t> Grid::find(const std::string& name) const {
  const auto found = std::ranges::find(axes, name, &Axis::name);
  return found == axes.end() ? std::nullopt : std::optional<std::size_t>(found - axes.begin());
}

Position Grid::position_of(std::int64_t index) const {
  Position position(axes.size());
  for (std::size_t n = axes.size(); n-- > 0; index /= axes[n].length)
    position[n] = index % axes[n].length - axes[n].origin + axes[n].start.value_or(0);
  return position;
}

std::optional<std::int64_t> Grid::index_of(const Position& position) const {
  std::int64_t index = 0;
  for (std::size_t n = 0; n < axes.size(); ++n) {
    const std::int64_t at = position[n] + axes[n].origin - axes[n].start.value_or(0);
    if (at < 0 || at >= axes[n].length) return std::nullopt;
    index = index * axes[n].length + at;
  }
  return index;
}

std::optional<std::int64_t> Grid::column_of(std::int64_t index) const {
  std::int64_t column = 0;
  for (auto axis = axes.rbegin(); axis != axes.rend(); index /= axis++->length) {
    if (axis->kind != Axis::Kind::Horizontal) continue;
    const std::int64_t at = index % axis->length - axis->origin;
    if (at < 0 || at >= axis->points) return std::nullopt;
    column += at * axis->column_stride;
  }
  return column;
}

std::int64_t Grid::start_of_column(std::int64_t column) const {
  std::int64_t index = 0;
  for (const Axis& axis : axes) {
    index *= axis.length;
    if (axis.kind == Axis::Kind::Horizontal) index += column / axis.column_stride % axis.points + axis.origin;
  }
  return index;
}

std::int64_t Grid::column_length() const {
  std::int64_t length = 1;
  for (const Axis& axis : axes) length *= axis.kind == Axis::Kind::Horizontal ? 1 : axis.length;
  return length;
}

Grid grid_of(const Call& call) {
  const auto [i, j, k] = call.domain;
  return {{{.name = "I", .points = i, .column_stride = j},
           {.name = "J", .points = j, .column_stride = 1},
           {"K", Axis::Kind::Vertical, k}}};
}

Grid grid_of(const Program& program, const Call& call, FieldId id) {
  const Field& field = program.fields[id];
  if (program.script) return grid_of_dimensions(program, field, call.arguments.at(id));
  Grid grid = grid_of(call);
  const std::string names = spelling_of(field.axes);
  std::erase_if(grid.axes, [&](const Axis& axis) { return names.find(axis.name) == std::string::npos; });
  if (id < call.arguments.size() && call.arguments[id].array.shape.size() == names.size() + field.data_dims.size()) {
    const Position origin = on_axes(field.axes, call.arguments[id].origin);
    for (std::size_t n = 0; n < origin.size(); ++n) {
      grid.axes[n].length = call.arguments[id].array.shape[n];
      grid.axes[n].origin = origin[n];
    }
  }
  for (std::size_t n = 0; n < field.data_dims.size(); ++n) {
    Axis& axis = grid.axes.emplace_back(Axis{"", Axis::Kind::Data, field.data_dims[n]});
    if (n < field.lower_bounds.size()) axis.kind = Axis::Kind::Subscript, axis.origin = -field.lower_bounds[n];
  }
  return grid;
}

Location locate(const Program& program, const Call& call, Element element) {
  const Grid grid = grid_of(program, call, element.field);
  return {program.fields[element.field].name, grid.axes, grid.position_of(element.index)};
}

std::string spell(const Location& location) {
  std::vector<std::string> point;
  std::vector<std::int64_t> indices;
  for (std::size_t n = 0; n < location.axes.size(); ++n) {
    if (location.axes[n].kind == Axis::Kind::Data) {
      indices.push_back(location.position[n]);
    } else if (location.axes[n].kind == Axis::Kind::Subscript) {
      point.push_back(std::to_string(location.position[n]));
    } else {
      point.push_back(fmt::format("{}={}", location.axes[n].label(), location.position[n]));
    }
  }
  std::string text = location.field;
  if (!point.empty()) text += fmt::format("({})", fmt::join(point, ", "));
  if (!indices.empty()) text += fmt::format("[{}]", fmt::join(indices, ", "));
  return text;
}

}  // namespace plumbline::ir
