#include "verify/judge/chart.h"

#include <algorithm>

namespace plumbline::verify {
namespace {

constexpr std::int64_t kMostLevels = 256;

Chart::Map map_for(std::int64_t across, std::int64_t upwards, std::int64_t most = Chart::kMostCells) {
  const std::int64_t width = std::min(across, most), height = std::min(upwards, most);
  return {width, height, std::vector<Chart::Cell>(width * height)};
}

/// A Fortran array is drawn with its first subscript across and its last upwards.
Chart::Direction subscript_direction(const ir::Grid& grid, ir::Axis::Kind kind, std::size_t number) {
  const std::size_t rank = grid.axes.size(), place = kind == ir::Axis::Kind::Vertical ? rank - 1 : number;
  if (kind == ir::Axis::Kind::Vertical ? rank < 2 : number > 0 && rank < 3) return {};
  ir::Axis axis = grid.axes[place];
  axis.name = "dimension " + std::to_string(place + 1), axis.points = std::max<std::int64_t>(axis.points, 1);
  return {axis, place};
}

Chart::Direction direction_of(const ir::Grid& domain, const ir::Grid& grid, ir::Axis::Kind kind, std::size_t number) {
  if (!grid.axes_of(ir::Axis::Kind::Subscript).empty()) return subscript_direction(grid, kind, number);
  const std::vector<ir::Axis> axes = domain.axes_of(kind);
  if (number >= axes.size()) return {};
  const std::optional<std::size_t> place = grid.find(axes[number].name);
  return {place ? axes[number] : ir::Axis{axes[number].name, kind}, place};
}

std::int64_t cell_at(const ir::Position& position, const Chart::Direction& direction, std::int64_t cells) {
  const std::int64_t points = direction.axis.points;
  const std::int64_t first =
      direction.axis.kind == ir::Axis::Kind::Subscript ? -direction.axis.origin : direction.axis.start.value_or(0);
  return direction.place ? std::clamp<std::int64_t>(position[*direction.place] - first, 0, points - 1) * cells / points
                         : 0;
}

}  // namespace

void Chart::Cell::add(const Cell& other) {
  *this = {true,
           wrong || other.wrong,
           loose || other.loose,
           std::max(error, other.error),
           std::max(allowed, other.allowed),
           std::max(share, other.share)};
}

Chart::Chart(std::string field, const ir::Grid& domain, const ir::Grid& grid)
    : field(std::move(field)),
      across(direction_of(domain, grid, ir::Axis::Kind::Horizontal, 0)),
      along(direction_of(domain, grid, ir::Axis::Kind::Horizontal, 1)),
      upwards(direction_of(domain, grid, ir::Axis::Kind::Vertical, 0)),
      plan(map_for(across.axis.points, along.axis.points)),
      section(map_for(across.axis.points, upwards.axis.points, kMostCells * 3 / 2)),
      levels(map_for(1, upwards.axis.points, kMostLevels)) {}

void Chart::add(const ir::Position& position, const Cell& cell) {
  const auto add_to = [&](Map& map, const Direction& up) {
    map.cells[cell_at(position, up, map.height) * map.width + cell_at(position, across, map.width)].add(cell);
  };
  add_to(plan, along);
  add_to(section, upwards);
  add_to(levels, upwards);
}

}  // namespace plumbline::verify
