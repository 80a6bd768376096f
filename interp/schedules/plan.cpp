#include "interp/schedules/plan.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "ir/extents.h"

namespace plumbline::interp {
namespace {

Box hull(Box a, Box b) {
  if (is_empty(a) || is_empty(b)) return is_empty(b) ? a : b;
  return {std::min(a.i_begin, b.i_begin), std::max(a.i_end, b.i_end), std::min(a.j_begin, b.j_begin),
          std::max(a.j_end, b.j_end)};
}

Box touched(const Step::Touch& touch, Box columns) {
  const Box box = intersection(columns, touch.region);
  const ir::Offset by = touch.offset;
  return {box.i_begin + by.i, box.i_end + by.i, box.j_begin + by.j, box.j_end + by.j};
}

Step make_step(const ir::Stmt& stmt, ir::Extent extent, ir::Index3 domain, const std::vector<bool>& written) {
  const auto* reduce = std::get_if<ir::Reduce>(&stmt.node);
  Step step{&stmt,
            {extent.i_lo, domain.i + extent.i_hi, extent.j_lo, domain.j + extent.j_hi},
            reduce && (reduce->over.i || reduce->over.j)};
  for (const ir::Use& use : ir::uses_of(stmt)) {
    if (!written[use.access.field]) continue;
    step.touches.push_back({use.access.field, use.writes, use.access.offset, columns_of(use.regions, domain)});
  }
  return step;
}

void cut(Box box, std::int64_t rows, std::int64_t width, Boxes& pieces) {
  for (std::int64_t i = box.i_begin; i < box.i_end; i += rows) {
    for (std::int64_t j = box.j_begin; j < box.j_end; j += width) {
      pieces.push_back(intersection(box, {i, i + rows, j, j + width}));
    }
  }
}

/// Few boxes that hold just those columns.
Boxes boxes_of(const Columns& columns, ir::Index3 domain) {
  Boxes boxes;
  std::map<std::pair<std::int64_t, std::int64_t>, std::size_t> latest;  // By the ends of a run along J.
  for (std::int64_t i = 0; i < domain.i; ++i) {
    const auto row = columns.begin() + i * domain.j, row_end = row + domain.j;
    for (auto first = std::find(row, row_end, true); first != row_end;) {
      const auto end = std::find(first, row_end, false);
      const auto [entry, is_new] = latest.try_emplace({first - row, end - row}, boxes.size());
      if (is_new || boxes[entry->second].i_end != i) {
        entry->second = boxes.size();
        boxes.push_back({i, i, first - row, end - row});
      }
      ++boxes[entry->second].i_end;
      first = std::find(end, row_end, true);
    }
  }
  return boxes;
}

}  // namespace

Plan::Plan(const ir::Program& program, const ir::Call& call) : Binding(program, call) {
  if (program.script) {
    mesh.emplace(static_cast<const Binding&>(*this));
    return;
  }
  const ir::Extents extents = ir::compute_extents(program);
  for (std::size_t c = 0; c < program.computations.size(); ++c) {
    const ir::Computation& computation = program.computations[c];
    for (std::size_t b = 0; b < computation.blocks.size(); ++b) {
      const ir::Block& block = computation.blocks[b];
      stages.push_back({computation.order,
                        {block.interval.start.at(call.domain.k), block.interval.end.at(call.domain.k)},
                        steps.size(),
                        steps.size() + block.body.size()});
      for (std::size_t s = 0; s < block.body.size(); ++s) {
        steps.push_back(make_step(*block.body[s], extents.statements[c][b][s], call.domain, written));
      }
    }
  }
}

Cone Plan::cone_of(Box box) const {
  std::vector<Box> columns;
  for (const Step& step : steps) {
    columns.push_back({box.i_begin + step.range.i_begin, box.i_end + step.range.i_end - domain.i_end,
                       box.j_begin + step.range.j_begin, box.j_end + step.range.j_end - domain.j_end});
  }
  return close(std::move(columns), box == domain ? 0 : steps.size());
}

Cone Plan::cone_of_terms(std::size_t step, Box box) const {
  std::vector<Box> columns(step + 1);
  columns[step] = box;
  return close(std::move(columns), step);
}

/// Goes from the last step to the first, widening each to the columns in which a later one touches what it writes.
Cone Plan::close(std::vector<Box> columns, std::size_t first_unknown) const {
  const std::size_t count = columns.size();
  Cone cone{std::vector<std::vector<Box>>(count), std::vector<Box>(program.fields.size())};
  const auto widen = [&](std::size_t at) {
    const Step& step = steps[at];
    const Box before = columns[at];
    Box& box = columns[at];
    for (const Step::Touch& touch : step.touches) {
      if (touch.writes && !step.spans_columns) box = hull(box, intersection(cone.fields[touch.field], step.range));
    }
    const bool known = step.spans_columns && at < first_unknown;
    for (const Step::Touch& touch : step.touches) {
      if (touch.writes || !known) cone.fields[touch.field] = hull(cone.fields[touch.field], touched(touch, box));
    }
    cone.steps[at].push_back(box);
    return box != before;
  };

  for (auto stage = stages.rbegin(); stage != stages.rend(); ++stage) {
    // In a sweep, a step sees what later steps wrote on earlier levels, so the cone may grow with each level.
    const std::int64_t levels = stage->order == ir::Order::Parallel ? 1 : stage->levels.end - stage->levels.begin;
    bool grew = true;
    for (std::int64_t level = 0; level == 0 || (level < levels && grew); ++level) {
      grew = level == 0;
      for (std::size_t at = std::min(stage->end_step, count); at-- > stage->first_step;) grew |= widen(at);
    }
  }
  return cone;
}

std::int64_t Plan::columns_within(std::int64_t cells) const {
  if (program.language == ir::Language::Fortran) return 1;
  // Temporaries are found by hashing, which is quick only while they fit the caches.
  constexpr std::int64_t kMostKept = 1 << 15;
  if (mesh) return std::max<std::int64_t>(1, std::min(cells, kMostKept) / (std::ssize(program.fields) * call.domain.k));
  double column = 1;
  for (ir::FieldId id = 0; id < shapes.size(); ++id) {
    if (written[id])
      column += static_cast<double>(shapes[id].levels.hi - shapes[id].levels.lo + 1) * shapes[id].components;
  }
  if (column > kMaxColumnCells) {
    throw InputError({program.pos,
                      fmt::format("one column of the fields that `{}` writes has more than {} elements", program.name,
                                  kMaxColumnCells),
                      "use fewer levels or smaller data dimensions", "limit"});
  }
  return std::max<std::int64_t>(1, cells / static_cast<std::int64_t>(column));
}

Boxes Plan::tiles(const Columns& wanted, std::int64_t cells) const {
  // A tile much narrower than the margin of its cone would spend its time on the margin, and save little memory.
  const std::int64_t i = domain.i_end / 2, j = domain.j_end / 2;
  std::int64_t margin = 1;
  for (const std::vector<Box>& by_level : cone_of({i, i + 1, j, j + 1}).steps) {
    const Box box = by_level.back();
    margin = std::max(margin, std::min(box.i_end - box.i_begin, box.j_end - box.j_begin));
  }
  const std::int64_t columns = std::max(columns_within(cells), margin * margin);
  const auto edge = static_cast<std::int64_t>(std::sqrt(static_cast<double>(columns)));

  Boxes pieces;
  for (const Box box : wanted.empty() ? Boxes{domain} : boxes_of(wanted, call.domain)) {
    const std::int64_t width = std::min(box.j_end - box.j_begin, columns / std::min(edge, box.i_end - box.i_begin));
    cut(box, columns / width, width, pieces);
  }
  return pieces;
}

Boxes Plan::rows(std::int64_t cells) const {
  const std::int64_t columns = columns_within(cells), width = std::min(columns, domain.j_end);
  Boxes pieces;
  cut(domain, columns / width, width, pieces);
  return pieces;
}

}  // namespace plumbline::interp
