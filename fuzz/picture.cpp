#include "fuzz/picture.h"

#include <algorithm>

namespace plumbline::fuzz {
namespace {

/// An axis of the domain, as a field has it. On one that it lacks there is one point.
struct Side {
  ir::Axis axis;
  std::optional<std::size_t> place;

  [[nodiscard]] std::int64_t cells() const { return std::min(axis.length, View::kMaxCells); }
  [[nodiscard]] std::int64_t cell_of(const ir::Position& position) const {
    return place ? (position[*place] + axis.origin) * cells() / axis.length : 0;
  }
};

Side side_of(const ir::Grid& grid, const std::string& name) {
  const std::optional<std::size_t> place = grid.find(name);
  return {place ? grid.axes[*place] : ir::Axis{name}, place};
}

View project(const std::vector<bool>& wrong, const ir::Grid& grid, const Side& x, const Side& y) {
  struct Cell {
    std::int64_t wrong = 0, inside = 0;
  };
  std::vector<Cell> cells(x.cells() * y.cells());
  for (std::int64_t index = 0; index < std::ssize(wrong); ++index) {
    const ir::Position position = grid.position_of(index);
    Cell& cell = cells[y.cell_of(position) * x.cells() + x.cell_of(position)];
    cell.wrong += wrong[index] ? 1 : 0;
    cell.inside += std::ranges::equal(
        position, grid.axes, [](std::int64_t at, const ir::Axis& axis) { return at >= 0 && at < axis.points; });
  }
  View view{x.axis.name + y.axis.name, -x.axis.origin, x.axis.length - x.axis.origin - 1, -y.axis.origin,
            y.axis.length - y.axis.origin - 1};
  for (std::int64_t at = 0; at < std::ssize(cells); ++at) {
    if (at % x.cells() == 0) view.rows.emplace_back();
    const auto [count, inside] = cells[at];
    const char shade = static_cast<char>('1' + 8 * count / std::max<std::int64_t>({count, inside, 1}));
    view.rows.back() += count > 0 ? shade : inside > 0 ? View::kRight : View::kHalo;
  }
  return view;
}

}  // namespace

std::optional<Picture> draw_picture(const ir::Call& call, const verify::Result& result) {
  if (!result.judgement || result.judgement->verdict != verify::Verdict::Wrong) return std::nullopt;
  const verify::FieldReport& report = result.judgement->fields.front();
  const ir::Grid grid{report.worst.location.axes};
  const std::vector<ir::Axis> axes = ir::grid_of(call).axes;
  Picture picture{report.name, call.domain, report.count};
  for (auto across = axes.begin(); across != axes.end(); ++across) {
    for (auto upwards = across + 1; upwards != axes.end(); ++upwards) {
      picture.views.push_back(
          project(report.elements, grid, side_of(grid, across->name), side_of(grid, upwards->name)));
    }
  }
  return picture;
}

Json to_json(const Picture& picture) {
  Json views = Json::array();
  for (const View& view : picture.views) {
    views.emplace_back(Json::object({{"axes", view.axes},
                                     {"x_first", view.x_first},
                                     {"x_last", view.x_last},
                                     {"y_first", view.y_first},
                                     {"y_last", view.y_last},
                                     {"rows", view.rows}}));
  }
  return Json::object({{"field", picture.field},
                       {"domain", Json::array({picture.domain.i, picture.domain.j, picture.domain.k})},
                       {"wrong", picture.wrong},
                       {"views", views}});
}

std::optional<Picture> picture_from(const Stored& stored) {
  if (!stored.present()) return std::nullopt;
  const std::vector<Stored> domain = stored["domain"].items();
  if (domain.size() != 3) stored["domain"].refuse("a domain");
  Picture picture{stored["field"].text(),
                  {domain[0].integer(), domain[1].integer(), domain[2].integer()},
                  stored["wrong"].integer()};
  for (const Stored& view : stored["views"].items()) {
    picture.views.push_back({view["axes"].text(), view["x_first"].integer(), view["x_last"].integer(),
                             view["y_first"].integer(), view["y_last"].integer(), view["rows"].texts()});
    if (picture.views.back().axes.size() != 2 || picture.views.back().rows.empty()) view.refuse("a view");
  }
  return picture;
}

}  // namespace plumbline::fuzz
