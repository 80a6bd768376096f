// Where the wrong points of a field lie, small enough to keep with a finding.
#pragma once

#include <optional>

#include "fuzz/stored.h"
#include "verify/verify.h"

namespace plumbline::fuzz {

/// An array seen along one axis.
struct View {
  static constexpr std::int64_t kMaxCells = 48;  ///< On each axis. Past that, a cell holds several points.
  static constexpr char kRight = '.', kHalo = ' ';

  std::string axes;                      ///< Across, then upwards: `IJ`, `IK` or `JK`.
  std::int64_t x_first = 0, x_last = 0;  ///< The points at its edges, relative to the domain.
  std::int64_t y_first = 0, y_last = 0;
  /// From the bottom. A cell is `kRight`, `kHalo` if it is right and outside the domain, or a digit from 1 to 9 that
  /// grows with the share of wrong elements behind it.
  std::vector<std::string> rows;
};

struct Picture {
  std::string field;
  ir::Index3 domain;
  std::int64_t wrong = 0;
  std::vector<View> views;
};

/// Of the first wrong field in `result`. Nothing if no field is wrong.
[[nodiscard]] std::optional<Picture> draw_picture(const ir::Call& call, const verify::Result& result);

[[nodiscard]] Json to_json(const Picture& picture);
[[nodiscard]] std::optional<Picture> picture_from(const Stored& stored);

}  // namespace plumbline::fuzz
