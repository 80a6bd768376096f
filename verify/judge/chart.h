// A field's errors against its bounds, small enough to draw.
#pragma once

#include "ir/grid.h"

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

  /// An axis of the domain, as the field has it.
  struct Direction {
    ir::Axis axis;                     ///< With one point if the field lacks it.
    std::optional<std::size_t> place;  ///< Among the field's axes.
  };

  Chart(std::string field, const ir::Grid& domain, const ir::Grid& grid);
  /// A point of the halo counts with the nearest of the domain.
  void add(const ir::Position& position, const Cell& cell);

  std::string field;
  Direction across, along, upwards;  ///< The first horizontal axis, the second, and the vertical one.
  Map plan, section;                 ///< Across and along; across and upwards.
  Map levels;                        ///< One cell wide.
};

}  // namespace plumbline::verify
