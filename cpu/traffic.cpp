#include "cpu/traffic.h"

#include <unistd.h>

#include <limits>
#include <map>

#include "codegen/passes/fold.h"
#include "codegen/touch.h"

namespace plumbline::cpu {
namespace {

using codegen::divide_up;

/// Rows long enough to stream, and short enough that a few of each temporary fit the nearest cache.
constexpr std::int64_t kWidestTile = 320;
/// For each row that a tile recomputes, it has at least this many of its own.
constexpr std::int64_t kRowsForOneRecomputed = 4;
constexpr std::int64_t kBytesInAllCaches = 16 << 20;
constexpr std::int64_t kAllLevels = std::numeric_limits<std::int64_t>::max();

bool is_global_volume(const codegen::Plan& plan, ir::FieldId id) {
  return plan.placements[id].storage == codegen::Storage::Global && plan.program.fields[id].axes == ir::kIJK;
}

std::int64_t bytes_of_point(const ir::Field& field) {
  std::int64_t bytes = size_of(field.type);
  for (const std::int64_t length : field.data_dims) bytes *= length;
  return bytes;
}

/// A run of memory that the stages of one interval walk along.
struct Stream {
  ir::Access newest;  ///< Its J offset counts from the turn's row.
  ir::Interval interval;
  std::vector<std::int64_t> indices;
};

std::vector<Stream> streams_of(const codegen::Plan& plan, std::span<const codegen::Stage> stages, ir::Order order) {
  const int upwards = order == ir::Order::Backward ? -1 : 1;
  const auto novelty = [&](ir::Offset offset) { return std::pair(upwards * offset.k, offset.j); };
  std::vector<Stream> streams;
  for (const codegen::Stage& stage : stages) {
    for (const ir::StmtRef& stmt : stage.body) {
      for (const ir::Use& use : ir::uses_of(*stmt)) {
        Stream stream{{use.access.field, {0, use.access.offset.j + stage.lead, use.access.offset.k}}, stage.interval};
        stream.newest.indices = use.access.indices;
        for (const ir::ExprRef& index : use.access.indices)
          stream.indices.push_back(codegen::constant_of(*index).value_or(-1));
        if (!is_global_volume(plan, use.access.field) || use.access.absolute || !use.regions.empty() ||
            std::ranges::count(stream.indices, -1) > 0)
          continue;
        const auto known = std::ranges::find_if(streams, [&](const Stream& other) {
          return other.newest.field == use.access.field && other.interval == stage.interval &&
                 other.indices == stream.indices;
        });
        if (known == streams.end()) {
          streams.push_back(stream);
        } else if (novelty(stream.newest.offset) > novelty(known->newest.offset)) {
          *known = stream;
        }
      }
    }
  }
  return streams;
}

/// The levels of each field that a tile comes back to after it has been through all its rows.
std::map<ir::FieldId, std::int64_t> levels_kept(const codegen::Plan& plan, const codegen::Routine& routine) {
  struct Seen {
    const codegen::Sweep* sweep;
    int lowest, highest;
  };
  std::map<ir::FieldId, Seen> seen;
  std::map<ir::FieldId, std::int64_t> kept;
  for (const codegen::Sweep& sweep : routine.kernel.sweeps) {
    for (const codegen::Stage& stage : sweep.stages) {
      for (const codegen::Touch& touch : codegen::touches_of(stage.body)) {
        Seen& first = seen.try_emplace(touch.field, Seen{&sweep, touch.offset.k, touch.offset.k}).first->second;
        first.lowest = std::min(first.lowest, touch.offset.k), first.highest = std::max(first.highest, touch.offset.k);
        const codegen::Placement& placement = plan.placements[touch.field];
        std::int64_t levels =
            placement.storage == codegen::Storage::Rolling ? placement.depth : first.highest - first.lowest + 1;
        if (placement.storage == codegen::Storage::Global && levels == 1) levels = 0;
        if (placement.storage == codegen::Storage::Tile || first.sweep != &sweep || touch.any_level)
          levels = kAllLevels;
        if (!plan.program.fields[touch.field].axes.k) levels = 1;
        if (placement.storage == codegen::Storage::Register || placement.rows > 0) levels = 0;
        kept[touch.field] = std::max(kept[touch.field], levels);
      }
    }
  }
  return kept;
}

}  // namespace

std::set<ir::FieldId> overwritten_fields(const codegen::Plan& plan, const codegen::Routine& routine) {
  std::map<ir::FieldId, int> other_touches;
  codegen::for_each_stage(routine.kernel, [&](const codegen::Stage& stage) {
    for (const codegen::Touch& touch : codegen::touches_of(stage.body)) ++other_touches[touch.field];
    for (const ir::StmtRef& stmt : stage.body) {
      const auto* assignment = std::get_if<ir::Assign>(&stmt->node);
      if (assignment && codegen::is_centre(assignment->target)) --other_touches[assignment->target.field];
    }
  });
  std::set<ir::FieldId> fields;
  for (const auto& [id, count] : other_touches) {
    if (count == 0 && is_global_volume(plan, id)) fields.insert(id);
  }
  return fields;
}

std::vector<std::vector<ir::Access>> prefetches_of(const codegen::Plan& plan, std::span<const codegen::Stage> stages,
                                                   ir::Order order, const std::set<ir::FieldId>& streamed) {
  std::vector<double> work;
  for (const codegen::Stage& stage : stages)
    work.push_back(static_cast<double>(codegen::touches_of(stage.body).size()));
  std::vector<std::vector<ir::Access>> prefetches(stages.size());
  const auto load_of = [&](std::size_t s) { return static_cast<double>(prefetches[s].size() + 1) / work[s]; };
  for (Stream& stream : streams_of(plan, stages, order)) {
    if (streamed.contains(stream.newest.field)) continue;
    std::optional<std::size_t> idlest;
    for (std::size_t s = 0; s < stages.size(); ++s) {
      if (stages[s].interval == stream.interval && (!idlest || load_of(s) < load_of(*idlest))) idlest = s;
    }
    stream.newest.offset.j -= stages[idlest.value()].lead;
    prefetches[*idlest].push_back(stream.newest);
  }
  return prefetches;
}

Footprint::Footprint(const codegen::Plan& plan, const codegen::Routine& routine)
    : touches_other_rows_(std::ranges::any_of(codegen::touches_of(routine.kernel),
                                              [](const codegen::Touch& touch) { return touch.offset.j != 0; })),
      recomputed_rows_(routine.halo.j_hi - routine.halo.j_lo) {
  for (const ir::FieldId id : routine.fields) {
    if (is_global_volume(plan, id)) bytes_of_point_ += bytes_of_point(plan.program.fields[id]);
  }
  for (const auto& [id, levels] : levels_kept(plan, routine)) {
    const ir::Field& field = plan.program.fields[id];
    if (!field.axes.j) continue;
    if (levels == kAllLevels) kept_of_level_ += bytes_of_point(field);
    if (levels != kAllLevels) kept_of_column_ += levels * bytes_of_point(field);
  }
}

codegen::Shape Footprint::tile_for(const codegen::Invocation& invocation, int threads) const {
  const std::int64_t across = divide_up(invocation.i.size(), kWidestTile), rows = invocation.j.size();
  const std::int64_t width = divide_up(divide_up(invocation.i.size(), across), 16) * 16;
  if (!touches_other_rows_) return {width, 1};

  static const std::int64_t room = std::max<std::int64_t>(sysconf(_SC_LEVEL2_CACHE_SIZE), 256 << 10) / 2;
  const std::int64_t bytes_of_row = 1 + width * (kept_of_column_ + kept_of_level_ * invocation.k.size());
  const std::int64_t least = std::max<std::int64_t>(kRowsForOneRecomputed * recomputed_rows_, 1);
  const std::int64_t parts = divide_up(rows, std::max(room / bytes_of_row, least));
  return {width, divide_up(rows, divide_up(parts, threads) * threads)};
}

bool Footprint::outgrows_caches(const codegen::Invocation& invocation) const {
  return bytes_of_point_ * invocation.i.size() * invocation.j.size() * invocation.k.size() > kBytesInAllCaches;
}

}  // namespace plumbline::cpu
