#include "ir/extents.h"

#include <fmt/format.h>

namespace plumbline::ir {
namespace {

/// One axis of an `Extent`, wide enough that no offset overflows it.
struct Reach {
  std::int64_t lo = 0, hi = 0;
};

/// The part of `range` that the regions leave on a wide domain, or nothing. An end that lies at the far edge of the
/// domain is out of any offset's reach, so it stands as `kFar`.
std::optional<Reach> clip(Reach range, const std::vector<const Region*>& regions, Span Region::*axis) {
  constexpr std::int64_t kFar = std::int64_t{1} << 40;
  Bound start{false, static_cast<int>(range.lo)}, end{true, static_cast<int>(range.hi)};
  for (const Region* region : regions) {
    start = std::max(start, (region->*axis).start.value_or(start));
    end = std::min(end, (region->*axis).end.value_or(end));
  }
  if (start >= end) return std::nullopt;
  return Reach{start.from_end ? kFar : start.offset, end.from_end ? end.offset : -kFar};
}

/// The statement's range: the domain, and all that later statements need of the fields that it writes.
Extent range_of(const Stmt& stmt, const std::vector<Use>& uses, const std::vector<std::optional<Extent>>& fields) {
  Extent range;
  if (std::holds_alternative<Reduce>(stmt.node)) return range;
  for (const Use& use : uses) {
    if (use.writes) range = hull(range, fields[use.access.field].value_or(Extent{}));
  }
  return range;
}

}  // namespace

Extent reach_of(const Program& program, const Use& use, Extent range) {
  const Field& field = program.fields[use.access.field];
  const std::optional<Reach> i = clip({range.i_lo, range.i_hi}, use.regions, &Region::i);
  const std::optional<Reach> j = clip({range.j_lo, range.j_hi}, use.regions, &Region::j);
  if (!i || !j) return {};

  const auto moved = [&](Reach reach, int by, bool has_axis) {
    if (!has_axis) return Reach{};
    reach = {reach.lo + by, reach.hi + by};
    if (!use.regions.empty()) reach = {std::min<std::int64_t>(reach.lo, 0), std::max<std::int64_t>(reach.hi, 0)};
    if (std::max(std::abs(reach.lo), std::abs(reach.hi)) <= kMaxExtent) return reach;
    throw InputError({use.pos,
                      fmt::format("`{}` is needed more than {} points from the domain", field.name, kMaxExtent),
                      "use smaller offsets", "limit"});
  };
  const Reach along_i = moved(*i, use.access.offset.i, field.axes.i);
  const Reach along_j = moved(*j, use.access.offset.j, field.axes.j);
  return {static_cast<int>(along_i.lo), static_cast<int>(along_i.hi), static_cast<int>(along_j.lo),
          static_cast<int>(along_j.hi)};
}

Extents compute_extents(const Program& program) {
  Extents extents;
  extents.fields.resize(program.fields.size());
  extents.statements.resize(program.computations.size());

  const auto visit = [&](const Stmt& stmt) {
    const std::vector<Use> uses = uses_of(stmt);
    const Extent range = range_of(stmt, uses, extents.fields);
    for (const Use& use : uses) {
      const Extent reach = reach_of(program, use, range);
      std::optional<Extent>& box = extents.fields[use.access.field];
      const bool parameter = is_parameter(program.fields[use.access.field].role);
      box = hull(box.value_or(parameter ? reach : Extent{}), reach);
    }
    return range;
  };

  for (std::size_t c = program.computations.size(); c-- > 0;) {
    const std::vector<Block>& blocks = program.computations[c].blocks;
    extents.statements[c].resize(blocks.size());
    for (std::size_t b = blocks.size(); b-- > 0;) {
      std::vector<Extent>& ranges = extents.statements[c][b];
      ranges.resize(blocks[b].body.size());
      for (std::size_t s = ranges.size(); s-- > 0;) ranges[s] = visit(*blocks[b].body[s]);
    }
  }
  return extents;
}

std::vector<PlacedUse> placed_uses(const Program& program, const Extents& extents) {
  std::vector<PlacedUse> placed;
  for (std::size_t c = 0; c < program.computations.size(); ++c) {
    for (std::size_t b = 0; b < program.computations[c].blocks.size(); ++b) {
      const Block& block = program.computations[c].blocks[b];
      for (std::size_t s = 0; s < block.body.size(); ++s) {
        for (Use& use : uses_of(*block.body[s])) {
          placed.push_back({std::move(use), block.body[s].get(), block.interval, extents.statements[c][b][s]});
        }
      }
    }
  }
  return placed;
}

}  // namespace plumbline::ir
