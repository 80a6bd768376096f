#include "codegen/emit/routine.h"

#include <fmt/format.h>

#include <limits>
#include <map>

#include "codegen/lower.h"
#include "codegen/touch.h"

namespace plumbline::codegen {
namespace {

Routine make_routine(const Plan& plan, Kernel kernel, std::size_t origin, std::size_t number) {
  Routine routine{fmt::format("kernel_{}", number), std::move(kernel), origin};
  std::map<ir::FieldId, bool> written;
  for_each_stage(routine.kernel, [&](const Stage& stage) {
    routine.halo = hull(routine.halo, stage.reach);
    for (const Touch& touch : touches_of(stage.body)) {
      const Placement& placement = plan.placements[touch.field];
      if (placement.storage == Storage::Register) continue;
      written[touch.field] |= touch.writes;
      if (placement.storage != Storage::Global) {
        routine.halo = hull(routine.halo, placement.box);
      } else if (touch.writes) {
        routine.cover = hull(routine.cover, stage.range);
      }
    }
  });
  for (const auto& [id, writes] : written) routine.fields.push_back(id), routine.writes.push_back(writes);
  return routine;
}

Range levels_of(const Kernel& kernel, std::int64_t nk) {
  Range levels{std::numeric_limits<std::int64_t>::max(), 0};
  for_each_stage(kernel, [&](const Stage& stage) {
    levels = {std::min(levels.first, stage.interval.start.at(nk)), std::max(levels.last, stage.interval.end.at(nk))};
  });
  return levels;
}

Invocation whole_invocation(const Plan& plan, const std::vector<Routine>& routines, std::size_t index,
                            ir::Index3 domain) {
  const Routine& routine = routines[index];
  const ir::Extent cover = routine.cover;
  Invocation invocation{index,
                        {cover.i_lo, domain.i + cover.i_hi},
                        {cover.j_lo, domain.j + cover.j_hi},
                        levels_of(routine.kernel, domain.k)};
  if (collapses(routine.kernel.schedule)) {
    const ir::Axes axes = plan.program.fields[collapse_of(routine.kernel).source].axes;
    if (!axes.i || routine.kernel.schedule == Schedule::CollapseI) invocation.i = {0, 1};
    if (!axes.j || routine.kernel.schedule == Schedule::CollapseJ) invocation.j = {0, 1};
  }
  return invocation;
}

void append_by_levels(std::vector<Invocation>& out, const std::vector<Invocation>& stages, const Kernel& kernel,
                      std::int64_t nk) {
  const Range levels = levels_of(kernel, nk);
  const bool descending = kernel.sweeps.front().order == ir::Order::Backward;
  for (std::int64_t n = 0; n < levels.size(); ++n) {
    const std::int64_t k = descending ? levels.last - 1 - n : levels.first + n;
    for (const Invocation& stage : stages) {
      if (stage.k.first <= k && k < stage.k.last) out.push_back({stage.routine, stage.i, stage.j, {k, k + 1}});
    }
  }
}

}  // namespace

std::vector<Routine> routines_of(const Plan& plan) {
  std::vector<Routine> routines;
  for (std::size_t k = 0; k < plan.kernels.size(); ++k) {
    const auto add = [&](Kernel part) { routines.push_back(make_routine(plan, std::move(part), k, routines.size())); };
    if (plan.kernels[k].schedule != Schedule::Levels) {
      add(plan.kernels[k]);
      continue;
    }
    for_each_stage(plan.kernels[k], [&](const Stage& stage) {
      add({Schedule::Tiles, {{ir::Order::Parallel, {stage}}}});
    });
  }
  return routines;
}

std::vector<Invocation> invocations_of(const Plan& plan, const std::vector<Routine>& routines, ir::Index3 domain) {
  std::vector<Invocation> invocations;
  for (std::size_t next = 0; next < routines.size();) {
    const std::size_t origin = routines[next].origin;
    std::vector<Invocation> parts;
    for (; next < routines.size() && routines[next].origin == origin; ++next) {
      parts.push_back(whole_invocation(plan, routines, next, domain));
    }
    if (plan.kernels[origin].schedule == Schedule::Levels) {
      append_by_levels(invocations, parts, plan.kernels[origin], domain.k);
    } else if (parts.front().k.size() > 0) {
      invocations.push_back(parts.front());
    }
  }
  return invocations;
}

Layout layout_of(const ir::View& view) { return {view.origin, view.strides, view.data_strides}; }

Layout temporary_layout(const Plan& plan, ir::FieldId id, ir::Index3 points) {
  const ir::Field& field = plan.program.fields[id];
  const Placement& placement = plan.placements[id];
  const ir::Extent box = placement.box;
  const std::int64_t line = 64 / size_of(field.type);

  Layout layout{.size = 1};
  const auto add_axis = [&](std::int64_t before, std::int64_t length) {
    const std::int64_t stride = layout.size;
    layout.origin += before * stride;
    layout.size *= before + length;
    return stride;
  };
  if (field.axes.i) {
    // With an odd number of lines in a row, the levels of a column do not contend for a few sets of the cache.
    const std::int64_t before = divide_up(-box.i_lo, line), lines = (before + divide_up(points.i + box.i_hi, line)) | 1;
    layout.strides.i = add_axis(before * line, (lines - before) * line);
  }
  if (field.axes.j)
    layout.strides.j = placement.rows > 0 ? add_axis(0, placement.rows) : add_axis(-box.j_lo, points.j + box.j_hi);
  const std::int64_t levels = placement.storage == Storage::Rolling ? placement.depth : points.k;
  if (field.axes.k) layout.strides.k = add_axis(placement.spare_levels, levels + placement.spare_levels);
  for (const std::int64_t length : field.data_dims) layout.data_strides.push_back(add_axis(0, length));
  return layout;
}

bool has_i_stride(const ir::Field& field, bool unit_stride) {
  return field.axes.i && ir::is_parameter(field.role) && !unit_stride;
}

std::vector<std::string> stride_names(const Plan& plan, ir::FieldId id, bool unit_stride) {
  const ir::Field& field = plan.program.fields[id];
  std::vector<std::string> names;
  if (has_i_stride(field, unit_stride)) names.push_back(fmt::format("si{}", id));
  if (field.axes.j) names.push_back(fmt::format("sj{}", id));
  if (field.axes.k) names.push_back(fmt::format("sk{}", id));
  for (std::size_t d = 0; d < field.data_dims.size(); ++d) names.push_back(fmt::format("sd{}_{}", id, d));
  return names;
}

std::vector<std::int64_t> stride_values(const Plan& plan, ir::FieldId id, bool unit_stride, const Layout& layout) {
  const ir::Field& field = plan.program.fields[id];
  std::vector<std::int64_t> values;
  if (has_i_stride(field, unit_stride)) values.push_back(layout.strides.i);
  if (field.axes.j) values.push_back(layout.strides.j);
  if (field.axes.k) values.push_back(layout.strides.k);
  values.insert(values.end(), layout.data_strides.begin(), layout.data_strides.end());
  return values;
}

Shape parse_shape(const std::string& text) { return {std::stoll(text), std::stoll(text.substr(text.find('x') + 1))}; }

}  // namespace plumbline::codegen
