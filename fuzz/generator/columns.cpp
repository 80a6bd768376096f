// Shapes that carry values along or across columns: sweeps and reductions.
#include <fmt/format.h>

#include "fuzz/generator/access.h"
#include "fuzz/generator/expressions.h"
#include "fuzz/generator/shapes.h"
#include "fuzz/generator/statements.h"
#include "ir/spelling.h"

namespace plumbline::fuzz::generator {
namespace {

using ir::Order;

/// A sweep's direction. Intervals and offsets are written as for FORWARD, and mirrored for BACKWARD.
struct Direction {
  Order order;

  [[nodiscard]] int behind(int levels) const { return order == Order::Forward ? -levels : levels; }
  [[nodiscard]] ir::Interval of(ir::Interval interval) const {
    const auto mirrored = [](ir::Bound bound) { return ir::Bound{!bound.from_end, -bound.offset}; };
    return order == Order::Forward ? interval : ir::Interval{mirrored(interval.end), mirrored(interval.start)};
  }
};

void maybe_add_statement(Draft& draft, bool wide) {
  if (draft.room() <= 2 || !chance(40)) return;
  draft.begin_step(wide);
  add_statement(draft);
}

/// What `carried` held on the levels just passed, as a K cache would keep it.
Value history(Draft& draft, Variable& carried, Direction direction, int depth) {
  const Value weight = chance(50) ? real(draft, 0) : coefficient(draft, carried.type);
  const Value farthest = weight * read_at(draft, carried, {0, 0, direction.behind(depth)});
  return depth > 1 && chance(60) ? blend(draft, farthest, read_at(draft, carried, {0, 0, direction.behind(1)}))
                                 : farthest;
}

/// A new temporary: its first levels are seeded, and each further one follows from those behind it.
void add_seeded_sweep(Draft& draft, Direction direction) {
  const bool cumulative = chance(25);
  const ir::Bound seeded{false, cumulative ? 1 : one_of({1, 1, 1, 2, 3})}, top{true, -1};
  next_block(draft, direction.order, direction.of({{}, seeded}));
  begin_any_step(draft);
  const bool wide = draft.scope.wide;
  Variable& carried = define(draft, real(draft, between(0, 1)), cumulative ? Kind::Fixed : Kind::Mutable);

  carried.filling = true;
  std::vector<ir::Interval> pieces{{seeded}};
  if (!cumulative && chance(20)) pieces = {{seeded, top}, {top}};
  for (const ir::Interval piece : pieces) {
    next_block(draft, direction.order, direction.of(piece), !chance(15), &carried);
    const std::size_t first_local = draft.scope.locals.size();
    claim(draft, carried);
    carried.behind = direction.behind(seeded.offset);
    carried.hidden = cumulative;
    maybe_add_statement(draft, wide);
    draft.begin_step(wide);
    const Value term = gather(draft, right_hand_side(draft), first_local);
    if (cumulative) {
      Value sum = read_at(draft, carried, {0, 0, direction.behind(1)});
      draft.add_store(carried.name, "=", sum + term);
      for (int level = 1; level < draft.most_levels; ++level)
        carried.range = hull(carried.range, (sum = sum + term).range);
    } else {
      const Value next = blend(draft, history(draft, carried, direction, seeded.offset), term);
      draft.add_store(carried.name, "=", fitted(draft, next));
    }
    carried.behind = 0;
    carried.hidden = false;
    carried.defined = direction.of({{}, piece.end});
    carried.unread = false;
    if (chance(50)) maybe_add_statement(draft, false);
    carried.unread = true;
  }
  carried.filling = false;
}

/// An output is seeded and then follows from its own earlier levels, as a pressure that is summed from the top does.
/// Now and then the seed leaves out a level, whose old value is then read too.
void add_output_sweep(Draft& draft, Direction direction) {
  const ir::Bound seeded{false, one_of({1, 1, 2})}, first{false, seeded.offset > 1 && chance(40) ? 1 : 0};
  next_block(draft, direction.order, direction.of({first, seeded}));
  draft.begin_step(false);
  const Value seed = fitted(draft, real(draft, between(0, 1)));
  Variable& carried = add_state(draft);
  carried.hidden = true;
  claim(draft, carried);
  draft.add_store(carried.name, "=", seed);

  next_block(draft, direction.order, direction.of({seeded}), !chance(15));
  draft.begin_step(false);
  claim(draft, carried);
  const Value term = right_hand_side(draft);
  draft.add_store(carried.name, "=",
                  fitted(draft, blend(draft, history(draft, carried, direction, seeded.offset), term)));
  carried.hidden = false;
}

/// A field that already has values is updated from its own earlier levels, as in a back substitution.
void add_sweep_in_place(Draft& draft, Direction direction, Variable& carried) {
  const int depth = one_of({1, 1, 2});
  const bool from_halo = carried.parameter && (!draft.allows(Feature::Intervals) || chance(30));
  next_block(draft, direction.order, from_halo ? ir::Interval{} : direction.of({{false, depth}}));
  const std::size_t first_local = draft.scope.locals.size();
  claim(draft, carried);
  maybe_add_statement(draft, carried.wide);
  draft.begin_step(carried.wide);
  claim(draft, carried);
  const Value old = read_at(draft, carried);
  Value next = blend(draft, old, history(draft, carried, direction, depth));
  if (chance(25) && window_of(draft, carried).lo < 0 && window_of(draft, carried).hi > 0) {
    next = blend(draft, next, read_at(draft, carried, {0, 0, -direction.behind(1)}));
  }
  draft.add_store(carried.name, "=", fitted(draft, gather(draft, next, first_local)));
  carried.unread = true;
  maybe_add_statement(draft, false);
}

/// An IJ field carries a value from level to level.
void add_flat_sweep(Draft& draft, Direction direction, bool temporary) {
  Variable* carried = nullptr;
  if (temporary) {
    const bool seeded = draft.allows(Feature::Intervals);
    next_block(draft, direction.order, seeded ? direction.of({{}, {false, 1}}) : ir::Interval{});
    const Value start = fitted(draft, real(draft, 1));
    carried = &draft.add_local({"", Kind::Mutable, start.type, invariant_of(start.type), ir::kIJ});
    draft.add_store(fmt::format("{}: {}", carried->name, annotation_of(*carried)), "=", start);
    next_block(draft, direction.order, seeded ? direction.of({{false, 1}}) : ir::Interval{}, seeded);
  } else {
    next_block(draft, direction.order);
    carried = &add_state(draft, ir::kIJ);
  }
  carried->unread = true;
  const std::size_t first_local = draft.scope.locals.size();
  maybe_add_statement(draft, false);
  draft.begin_step(false);
  carried->unread = true;
  update(draft, *carried, first_local);
  if (chance(60)) draft.begin_step(false), add_output(draft, blend(draft, read_at(draft, *carried), real(draft, 0)));
  carried->unread = true;
}

/// Each level is stored on another one.
void add_scattering_sweep(Draft& draft, Direction direction) {
  next_block(draft, direction.order, one_of<ir::Interval>({{{false, 1}, {true, -1}}, {{false, 1}}, {{}, {true, -2}}}));
  Variable* target =
      pick(draft, [&](const Variable& variable) { return variable.axes.k && is_writable(draft, variable); });
  if (target && chance(70)) return update(draft, *target, draft.scope.locals.size());
  add_output(draft, right_hand_side(draft));
}

void add_sweep(Draft& draft, Direction direction, int in_place_percent) {
  if (draft.wants_first(Feature::KWrite, 18)) return add_scattering_sweep(draft, direction);
  if (draft.wants(Feature::FlatTemporary, 15)) return add_flat_sweep(draft, direction, true);
  if (draft.allows(Feature::InPlace) && draft.wants(Feature::FlatWrite, 10))
    return add_flat_sweep(draft, direction, false);
  if (draft.allows(Feature::KOffset)) {
    const bool intervals = draft.allows(Feature::Intervals);
    Variable* existing = pick(draft, [&](const Variable& variable) {
      return variable.kind == Kind::Mutable && is_float(variable.type) && variable.axes == ir::kIJK &&
             variable.data_dims.empty() && variable.defined == ir::Interval{} && (intervals || variable.parameter);
    });
    if (existing && chance(in_place_percent)) return add_sweep_in_place(draft, direction, *existing);
    if (intervals && draft.allows(Feature::InPlace) && chance(30)) return add_output_sweep(draft, direction);
    if (draft.wants(Feature::InPlace, intervals ? 8 : 90))
      return add_sweep_in_place(draft, direction, add_state(draft));
    if (intervals) return add_seeded_sweep(draft, direction);
  }
  next_block(draft, direction.order);
  add_statement(draft);
}

/// What `kind` of reduction gives over as many as `count` values.
Range reduced_range(ir::ReduceKind kind, const Value& value, double count) {
  const Range one = value.range;
  if (kind != ir::ReduceKind::Sum) return one;
  Range sum = hull({}, {count * one.lo, count * one.hi});
  if (is_float(value.type)) sum.noise = count * (one.noise + sum.magnitude());
  return sum;
}

Value reduced_value(Draft& draft, ir::ReduceKind kind, bool long_range) {
  const bool sums = kind == ir::ReduceKind::Sum;
  if (chance(20) && draft.allows(Feature::Integer)) {
    const Value value = confined(draft, integer(draft, 1), -4, 4);
    return sums && value.type < Type::Int32 ? value * draft.whole(2) : value;
  }
  const Value value = scaled(draft, real(draft, between(0, 2)), invariant_of(Type::Float64));
  // The bound on a long sum is tight only if its terms do not cancel.
  return sums && long_range && value.range.lo < 0 ? absolute(value) : value;
}

}  // namespace

void add_sweeps(Draft& draft, Order order) {
  add_sweep(draft, {order}, 35);
  const bool forward = order == Order::Forward;
  if (draft.room() > 1 && draft.wants(forward ? Feature::Backward : Feature::Forward, 20)) {
    add_sweep(draft, {forward ? Order::Backward : Order::Forward}, 65);
  }
}

void add_reduction(Draft& draft) {
  using enum ir::ReduceKind;
  const ir::ReduceKind kind = one_of({Sum, Sum, Sum, Min, Max, MinMax});
  const ir::Axes k{.k = true}, i{.i = true}, j{.j = true}, ik{.i = true, .k = true}, jk{.j = true, .k = true};
  ir::Axes over = one_of({k, k, k, k, ir::kIJK, ir::kIJK, ir::kIJK, ir::kIJ, ir::kIJ, i, j, ik, jk});
  if (!draft.allows(Feature::HorizontalReduction)) over = k;
  if (!draft.allows(Feature::PartialReduction)) over = ir::kIJK;
  const int least_levels = draft.least_levels;
  const bool partial = draft.wants(Feature::Intervals, 12);
  // Alone in its block, a reduction may have no levels at all. It then gives infinities, which nothing should read.
  const bool may_be_empty = partial && chance(40);
  if (partial) {
    next_block(draft, Order::Parallel, may_be_empty ? ir::Interval{{false, 1}, {true, -1}} : any_partial_interval());
  } else {
    in_parallel_block(draft);
  }
  const Value value = may_be_empty ? absolute(read_at(draft, varying_input(draft, false, kSigned)))
                                   : reduced_value(draft, kind, over != k);
  const int count = std::min((over.k ? draft.most_levels : 1) * (over.i || over.j ? kMaxColumns : 1), kMaxPoints);

  std::vector<std::string> names;
  while (names.size() < (kind == MinMax ? 2 : 1)) {
    Variable result{"", Kind::Fixed, value.type, reduced_range(kind, value, count), {!over.i, !over.j, !over.k}};
    const bool output = may_be_empty || chance(45);
    if (output && (may_be_empty || !draft.wants(Feature::InPlace, 25))) result.kind = Kind::Sink;
    Variable& target = output ? draft.add_parameter(std::move(result)) : draft.add_local(std::move(result));
    // Outside the block's interval, a parameter keeps what it came with.
    if (output) target.range = hull(target.range, kSigned);
    target.unread = target.kind == Kind::Fixed;
    claim(draft, target);
    names.push_back(target.name);
  }
  draft.add_store(joined(names), "=",
                  {fmt::format("{}({}, over={})", ir::spelling_of(kind), value.text, ir::spelling_of(over))});
  if (may_be_empty) draft.least_levels = std::max(least_levels, 2);
}

}  // namespace plumbline::fuzz::generator
