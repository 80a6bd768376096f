// Shapes in which a value is overwritten while something still needs the old one.
#include <fmt/format.h>

#include "fuzz/generator/access.h"
#include "fuzz/generator/expressions.h"
#include "fuzz/generator/shapes.h"
#include "fuzz/generator/statements.h"

namespace plumbline::fuzz::generator {
namespace {

using ir::Order;

/// A value is read, often at a neighbour, and then overwritten. Both the old and the new one are used later.
void add_overwrite(Draft& draft) {
  in_parallel_block(draft);
  begin_any_step(draft);
  const bool wide = draft.scope.wide;
  Variable& victim = !wide && draft.wants(Feature::InPlace, 50) ? add_state(draft)
                                                                : define(draft, right_hand_side(draft), Kind::Mutable);
  draft.begin_step(wide);
  const Value old = chance(70) ? read_neighbour(draft, victim) : read_at(draft, victim);
  define(draft, chance(50) ? old : blend(draft, old, real(draft, 0))).unread = false;
  Variable& saved = *draft.scope.locals.back();
  draft.begin_step(wide);
  if (!is_writable(draft, victim) || chance(30)) {
    next_block(draft, any_order(draft));
    draft.begin_step(wide);
  }
  update(draft, victim, draft.scope.locals.size());
  saved.unread = true;
}

/// A default from one computation, which a later one overrides at some points and never reads before that.
void add_override(Draft& draft) {
  in_parallel_block(draft);
  Variable& setting = define(draft, real(draft, between(0, 1)), Kind::Mutable);
  setting.unread = false;
  setting.hidden = true;
  const Order order = any_order(draft);
  next_block(draft, order, any_partial_interval());
  draft.begin_step(false);
  claim(draft, setting);
  const Value test = condition(draft, 1);
  const Value value = fitted(draft, real(draft, 1));
  draft.add_line(fmt::format("if {}:", test.text));
  draft.add_store("    " + setting.name, "=", value);
  draft.begin_step(false);
  add_output(draft, read_at(draft, setting));
}

/// An output is read at a neighbour before it is overwritten. A region keeps the read inside the domain, which is the
/// one way that the language allows it. No tile may then overwrite what another has yet to read.
void add_inward_hazard(Draft& draft) {
  in_parallel_block(draft);
  Variable& state = add_state(draft);
  Variable& saved = define(draft, read_at(draft, state), Kind::Mutable);
  const auto [region, offset] = one_of<std::pair<const char*, ir::Offset>>({{":, J[0] + 1 :", {0, -1, 0}},
                                                                            {":, : J[-1]", {0, 1, 0}},
                                                                            {"I[0] + 1 :, :", {-1, 0, 0}},
                                                                            {": I[-1], :", {1, 0, 0}}});
  draft.add_line(fmt::format("with horizontal(region[{}]):", region));
  draft.add_store("    " + saved.name, "-=", read_at(draft, state, offset));
  saved.kind = Kind::Fixed;
  saved.range = hull(saved.range, (read_at(draft, saved) - read_at(draft, state)).range);
  saved.unread = true;
  next_block(draft, any_order(draft));
  draft.begin_step(false);
  update(draft, state, draft.scope.locals.size());
}

/// Each level reads the neighbours of the level below, so no column can run ahead of the others.
void add_spreading_sweep(Draft& draft) {
  next_block(draft, Order::Forward, {{false, 1}});
  draft.begin_step(true);
  Variable& carried = define(draft, real(draft, 0), Kind::Mutable);
  const Value own = read_at(draft, carried), below = read_at(draft, carried, {0, 0, -1});
  draft.begin_step(true);
  Variable& relay = define(draft, select({"K > 1", Type::Bool, {0, 1}, Binding::Compare}, below, own));
  draft.begin_step(true);
  const ir::Offset side = one_of<ir::Offset>({{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}});
  draft.add_store(carried.name, "=", fitted(draft, blend(draft, read_at(draft, relay, side), own)));
  carried.kind = Kind::Fixed;
  carried.unread = true;
}

/// Each point searches its column. Past the last round its level is out of range, so a backend must not load ahead.
void add_column_search(Draft& draft) {
  next_block(draft, any_order(draft));
  draft.begin_step(false);
  const Value wanted = read_at(draft, varying_input(draft, false, kSigned));
  Variable& column = draft.add_parameter({"", Kind::Input, draft.any_float_type(), kSigned});
  const int reach = between(2, 4);
  const bool upwards = chance(50), guarded = draft.allows(Feature::MaskedLoop) && chance(40);
  (upwards ? column.above : column.below) = reach;
  Variable& counter = define(draft, chance(75) ? draft.whole(between(0, 1)) : index_in(draft, 0, 1));
  const Value found{fmt::format("{}[0, 0, {}{}]", column.name, upwards ? "" : "-", counter.name), column.type, kSigned};
  Variable& passed = define(draft, found);
  const std::string indent(guarded ? 4 : 0, ' ');
  if (guarded) draft.add_line(fmt::format("if {}:", condition(draft, 0).text));
  draft.add_line(fmt::format("{}while {} < {} and {} < {}:", indent, counter.name, reach, found.text, wanted.text));
  const bool steps_first = chance(50);
  if (steps_first) draft.add_store(indent + "    " + counter.name, "+=", draft.whole(1));
  draft.add_store(indent + "    " + passed.name, "=", -found);
  if (!steps_first) draft.add_store(indent + "    " + counter.name, "+=", draft.whole(1));
  counter.range = {0, static_cast<double>(reach)};
  draft.begin_step(false);
  add_output(draft, found + read_at(draft, passed));
}

}  // namespace

bool maybe_add_hazard(Draft& draft) {
  using enum Feature;
  const auto plant = [&](void (*shape)(Draft&), int percent, std::initializer_list<Feature> needs) {
    const auto allowed = [&](Feature feature) { return draft.allows(feature); };
    if (!std::all_of(needs.begin(), needs.end(), allowed) || !chance(percent)) return false;
    shape(draft);
    return true;
  };
  return plant(add_overwrite, 10, {}) || plant(add_override, 8, {If, Intervals}) ||
         plant(add_inward_hazard, 20, {Region, InPlace, IjOffset}) ||
         plant(add_spreading_sweep, 25, {Forward, Intervals, Extended, KOffset, Level, Select}) ||
         plant(add_column_search, 30, {While, VariableK, Integer});
}

}  // namespace plumbline::fuzz::generator
