#include "verify/chart.h"

#include <algorithm>

namespace plumbline::verify {
namespace {

constexpr std::int64_t kMostLevels = 256;

Chart::Map map_for(std::int64_t across, std::int64_t upwards, std::int64_t most = Chart::kMostCells) {
  const std::int64_t width = std::min(across, most), height = std::min(upwards, most);
  return {width, height, std::vector<Chart::Cell>(width * height)};
}

std::int64_t cell_at(std::int64_t position, std::int64_t points, std::int64_t cells) {
  return std::clamp<std::int64_t>(position, 0, points - 1) * cells / points;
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

Chart::Chart(const ir::Field& field, ir::Index3 domain)
    : field(field.name),
      axes(field.axes),
      size{axes.i ? domain.i : 1, axes.j ? domain.j : 1, axes.k ? domain.k : 1},
      plan(map_for(size.i, size.j)),
      section(map_for(size.i, size.k, kMostCells * 3 / 2)),
      levels(map_for(1, size.k, kMostLevels)) {}

void Chart::add(ir::Index3 point, const Cell& cell) {
  const auto add_to = [&](Map& map, std::int64_t up, std::int64_t points) {
    map.cells[cell_at(up, points, map.height) * map.width + cell_at(point.i, size.i, map.width)].add(cell);
  };
  add_to(plan, point.j, size.j);
  add_to(section, point.k, size.k);
  add_to(levels, point.k, size.k);
}

}  // namespace plumbline::verify
