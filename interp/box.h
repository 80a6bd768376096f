// Rectangles of columns.
#pragma once

#include <algorithm>

#include "ir/call.h"

namespace plumbline::interp {

/// Half-open.
struct Box {
  std::int64_t i_begin = 0, i_end = 0, j_begin = 0, j_end = 0;
  bool operator==(const Box&) const = default;
};
using Boxes = std::vector<Box>;

inline constexpr std::int64_t kFar = std::int64_t{1} << 40;
inline constexpr Box kEverywhere{-kFar, kFar, -kFar, kFar};

constexpr bool is_empty(Box box) { return box.i_begin >= box.i_end || box.j_begin >= box.j_end; }

constexpr Box intersection(Box a, Box b) {
  return {std::max(a.i_begin, b.i_begin), std::min(a.i_end, b.i_end), std::max(a.j_begin, b.j_begin),
          std::min(a.j_end, b.j_end)};
}

constexpr Box column_of(ir::Index3 point) { return {point.i, point.i + 1, point.j, point.j + 1}; }

/// `box`, with the one position 0 on each axis that `axes` lacks.
constexpr Box projected(Box box, ir::Axes axes) {
  if (is_empty(box)) return {};
  return {axes.i ? box.i_begin : 0, axes.i ? box.i_end : 1, axes.j ? box.j_begin : 0, axes.j ? box.j_end : 1};
}

/// The columns that `region` lets through. An open end lies beyond any statement's range.
constexpr Box columns_of(const ir::Region& region, ir::Index3 domain) {
  const ir::Span &i = region.i, &j = region.j;
  return {i.start ? i.start->at(domain.i) : -kFar, i.end ? i.end->at(domain.i) : kFar,
          j.start ? j.start->at(domain.j) : -kFar, j.end ? j.end->at(domain.j) : kFar};
}

/// Those that all the regions around a read or a write let through.
inline Box columns_of(const std::vector<const ir::Region*>& regions, ir::Index3 domain) {
  Box columns = kEverywhere;
  for (const ir::Region* region : regions) columns = intersection(columns, columns_of(*region, domain));
  return columns;
}

/// In I, J order.
template <class Visit>
void for_each_column(Box box, const Visit& visit) {
  for (std::int64_t i = box.i_begin; i < box.i_end; ++i) {
    for (std::int64_t j = box.j_begin; j < box.j_end; ++j) visit(i, j);
  }
}

}  // namespace plumbline::interp
