// A field's errors against its bounds, small enough to draw.
#pragma once

#include "ir/call.h"

namespace plumbline::verify {

struct Chart {
  static constexpr std::int64_t kMostCells = 64;  ///< On each axis of a map. Past that, a cell holds several points.

  /// The worst of some points.
  struct Cell {
    bool judged = false, wrong = false, loose = false;
    double error = 0;    ///< The distance from the `ieee` value.
    double allowed = 0;  ///< How far from it the bounds reach.
    double share = 0;    ///< The error, over what the bounds allow on its side.

    void add(const Cell& other);
  };

  /// The domain, seen along one axis.
  struct Map {
    std::int64_t width = 1, height = 1;
    std::vector<Cell> cells;  ///< Row by row, from the bottom.
  };

  Chart(const ir::Field& field, ir::Index3 domain);
  /// A point of the halo counts with the nearest of the domain.
  void add(ir::Index3 point, const Cell& cell);

  std::string field;
  ir::Axes axes;
  ir::Index3 size;    ///< Of the domain; 1 on the axes that the field lacks.
  Map plan, section;  ///< By I and J; by I and K.
  Map levels;         ///< One cell wide.
};

/// Maps and a vertical profile, as HTML.
[[nodiscard]] std::string to_html(const Chart& chart);
[[nodiscard]] std::string_view chart_style();

}  // namespace plumbline::verify
