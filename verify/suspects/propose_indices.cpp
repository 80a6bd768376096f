// An offset, an index or a bound is off by one.
#include <fmt/format.h>

#include "ir/build.h"
#include "ir/print.h"
#include "verify/suspects/hypothesis.h"

namespace plumbline::verify::suspects {
namespace {

std::string by_so_much(std::int64_t by) { return fmt::format("{} {}", std::abs(by), by > 0 ? "more" : "less"); }

/// One more and one less on each axis, the other way on each, and I for J.
std::vector<ir::Offset> offsets_near(ir::Offset offset, const ir::Field& field, bool has_level) {
  std::vector<ir::Offset> near;
  const auto add = [&](ir::Offset other) {
    if (other != offset && std::ranges::count(near, other) == 0) near.push_back(other);
  };
  const std::pair<int ir::Offset::*, bool> axes[] = {
      {&ir::Offset::i, field.axes.i}, {&ir::Offset::j, field.axes.j}, {&ir::Offset::k, field.axes.k && !has_level}};
  for (const auto& [axis, is_there] : axes) {
    for (const int to : {offset.*axis - 1, offset.*axis + 1, -(offset.*axis)}) {
      ir::Offset other = offset;
      other.*axis = to;
      if (is_there) add(other);
    }
  }
  if (field.axes.i && field.axes.j) add({offset.j, offset.i, offset.k});
  return near;
}

/// Those on which some array is longer than the domain. On another, nothing can be read at an offset.
ir::Axes axes_with_halo(const Proposals& proposals) {
  ir::Axes axes;
  for (ir::FieldId id = 0; id < proposals.call.arguments.size(); ++id) {
    for (const ir::Axis& axis : ir::grid_of(proposals.sites.program, proposals.call, id).axes)
      axes.i |= axis.name == "I" && axis.length > axis.points, axes.j |= axis.name == "J" && axis.length > axis.points;
  }
  return axes;
}

void propose_offsets(const Site& site, const ir::Access& access, ir::Axes halo, Proposals& proposals) {
  const ir::Field& field = proposals.sites.program.fields[access.field];
  // The result of a function is read at its call.
  if (field.role == ir::Role::ScanLocal || site.text.ends_with(')')) return;
  for (const ir::Offset offset : offsets_near(access.offset, field, access.level != nullptr)) {
    if ((offset.i != 0 && !halo.i) || (offset.j != 0 && !halo.j)) continue;
    const std::string text = fmt::format("`{}` were read at [{}, {}, {}]", site.text, offset.i, offset.j, offset.k);
    proposals.add(Slip::Offset, site, site.pos, text, [offset](const Spot& spot) {
      ir::Read read = std::get<ir::Read>(spot.expr->node);
      read.access.offset = offset;
      return in_place_of(*spot.expr, read);
    });
  }
}

void propose_shift(const Site& site, int by, Proposals& proposals) {
  const ir::Expr& expr = *site.first().expr;
  const ir::Move* move = ir::pointwise_as<ir::Move>(expr);
  const ir::Hop* hop = ir::pointwise_as<ir::Hop>(expr);
  if (!move && !(hop && hop->slot)) return;
  const std::string text =
      fmt::format("the {} of `{}` were {}", move && move->from ? "shift" : "slot", site.text, by_so_much(by));
  proposals.add(Slip::Offset, site, site.pos, text, [by](const Spot& spot) {
    ir::Pointwise changed = std::get<ir::Pointwise>(spot.expr->node);
    auto* own = std::get_if<ir::Move>(&changed.node);
    (own ? own->offset : *std::get<ir::Hop>(changed.node).slot) += by;
    return in_place_of(*spot.expr, changed);
  });
}

/// For a field of gt4py.next that is read where it lies.
void propose_new_shift(const Site& site, int by, Proposals& proposals) {
  const ir::Program& program = proposals.sites.program;
  const Spot& first = site.first();
  const ir::Fetch* fetch = ir::pointwise_as<ir::Fetch>(*first.expr);
  if (!fetch || first.scan || (first.parent && ir::pointwise_as<ir::Move>(*first.parent))) return;
  const std::vector<ir::DimensionId>& dimensions = program.fields[fetch->field].dimensions;
  const bool is_on_mesh = std::ranges::any_of(program.fields, &ir::Field::is_table);
  for (const ir::DimensionId id : dimensions) {
    const ir::Dimension& dimension = program.dimensions[id];
    const bool is_vertical = dimension.kind == ir::Dimension::Kind::Vertical;
    if (is_on_mesh && !is_vertical) continue;
    const std::string text = fmt::format("`{}` were read at {} {} 1", site.text, dimension.name, by > 0 ? '+' : '-');
    proposals.add(Slip::Offset, site, site.pos, text, [&](const Spot& spot) {
      return in_place_of(*spot.expr, ir::Pointwise{ir::Move{id, id, by, nullptr, spot.expr, !is_vertical}});
    });
  }
}

void propose_integer(const Site& site, Proposals& proposals) {
  const Spot& first = site.first();
  const bool is_literal = std::holds_alternative<ir::Literal>(first.expr->node);
  const bool is_whole_index = first.in_index && (!first.parent || std::holds_alternative<ir::Read>(first.parent->node));
  const bool becomes_float = first.parent && is_float(first.parent->type) && !first.in_index;
  if (!is_whole_index && (!is_literal || first.in_index || becomes_float)) return;
  const bool is_bound = !first.parent && !std::holds_alternative<ir::Assign>(first.seat->stmt->node);
  // A constant index names a species, and any other may be typed for it.
  const int most = is_literal && is_whole_index && !is_bound ? 4 : 1;
  for (int by = -most; by <= most; ++by) {
    if (by == 0) continue;
    const std::string text = fmt::format("`{}` were {}", site.text, by_so_much(by));
    proposals.add(is_bound ? Slip::Bound : Slip::Offset, site, site.pos, text, [by](const Spot& spot) {
      return in_place_of(*spot.expr, ir::Binary{ir::BinaryOp::Add, spot.expr, ir::make_integer(by, spot.expr->type)});
    });
  }
}

/// Alone, and with the block that begins where it ends.
void propose_interval(std::size_t computation, std::size_t block, ir::Bound ir::Interval::*end, int by,
                      Proposals& proposals) {
  const std::vector<ir::Block>& blocks = proposals.sites.program.computations[computation].blocks;
  const ir::Bound written = blocks[block].interval.*end;
  ir::Interval moved = blocks[block].interval;
  (moved.*end).offset += by;
  if ((moved.*end).from_end ? (moved.*end).offset > 0 : (moved.*end).offset < 0) return;
  Hypothesis alone{Slip::Bound, blocks[block].pos, fmt::format("this were `{}`", ir::print(moved))};
  alone.adjust = [=](ir::Program& program) { program.computations[computation].blocks[block].interval = moved; };
  proposals.all.push_back(alone);

  const auto follows = [&](const ir::Block& other) { return other.interval.start == written; };
  const auto next = std::ranges::find_if(blocks, follows);
  if (end != &ir::Interval::end || next == blocks.end()) return;
  Hypothesis& both = proposals.all.emplace_back(alone);
  both.text += ", and the next began there", both.also = {next->pos};
  both.adjust = [=, other = next - blocks.begin()](ir::Program& program) {
    alone.adjust(program);
    program.computations[computation].blocks[other].interval.start = moved.end;
  };
}

void propose_intervals(Proposals& proposals) {
  const std::vector<ir::Computation>& computations = proposals.sites.program.computations;
  for (std::size_t computation = 0; computation < computations.size(); ++computation) {
    for (std::size_t block = 0; block < computations[computation].blocks.size(); ++block) {
      for (const auto end : {&ir::Interval::start, &ir::Interval::end}) {
        for (const int by : {-1, 1}) propose_interval(computation, block, end, by, proposals);
      }
    }
  }
}

void propose_region(const std::vector<const Seat*>& twins, ir::Span ir::Region::*axis, int start, int end,
                    Proposals& proposals) {
  const std::string_view what = end == 0 ? "began" : start == 0 ? "ended" : "lay";
  Hypothesis hypothesis{Slip::Bound, twins.front()->stmt->pos,
                        fmt::format("the region {} one point {} along {}", what, start + end > 0 ? "later" : "earlier",
                                    axis == &ir::Region::i ? 'I' : 'J')};
  for (const Seat* seat : twins) {
    ir::Region region = std::get<ir::Region>(seat->stmt->node);
    ir::Span& span = region.*axis;
    if ((start != 0 && !span.start) || (end != 0 && !span.end)) return;
    if (span.start) span.start->offset += start;
    if (span.end) span.end->offset += end;
    hypothesis.statements.push_back({seat->stmt.get(), {ir::make_stmt(std::move(region), seat->stmt->pos)}});
  }
  proposals.all.push_back(std::move(hypothesis));
}

}  // namespace

void propose_indices(Proposals& proposals) {
  const bool is_gtscript = proposals.sites.program.language == ir::Language::GTScript;
  const ir::Axes halo = is_gtscript ? axes_with_halo(proposals) : ir::Axes{};
  for (const Site& site : proposals.sites.expressions) {
    const auto* read = std::get_if<ir::Read>(&site.first().expr->node);
    if (read && is_gtscript) propose_offsets(site, read->access, halo, proposals);
    for (const int by : {-1, 1}) propose_shift(site, by, proposals), propose_new_shift(site, by, proposals);
    if (is_integer(site.first().expr->type)) propose_integer(site, proposals);
  }
  if (is_gtscript) propose_intervals(proposals);
  for (const std::vector<const Seat*>& twins : proposals.sites.statements) {
    if (!std::holds_alternative<ir::Region>(twins.front()->stmt->node)) continue;
    for (const auto axis : {&ir::Region::i, &ir::Region::j}) {
      for (const auto& [start, end] : {std::pair{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, 1}})
        propose_region(twins, axis, start, end, proposals);
    }
  }
}

}  // namespace plumbline::verify::suspects
