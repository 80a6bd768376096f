// The meaning of a field of gt4py.next at a point: one `value_of` for each node. A temporary is computed where it is
// first needed, and kept. A point that is undefined is poison, or where numbers are sets may be anything.
#pragma once

#include <utility>

#include "interp/accesses.h"

namespace plumbline::interp {

/// The current point with another index on one dimension, for as long as this lives.
class Displaced {
 public:
  Displaced(Point& point, ir::DimensionId dimension, std::int64_t to)
      : index_(point[dimension]), before_(std::exchange(index_, std::clamp<std::int64_t>(to, -kFarIndex, kFarIndex))) {}
  ~Displaced() { index_ = before_; }
  Displaced(const Displaced&) = delete;
  Displaced& operator=(const Displaced&) = delete;

  /// Beyond every array.
  static constexpr std::int64_t kFarIndex = 1 << 30;

 private:
  std::int64_t& index_;
  std::int64_t before_;
};

/// The current point, on a field's own dimensions.
template <Arithmetic A>
Spot spot_in(const State<A>& state, ir::FieldId field) {
  Spot spot{static_cast<std::int32_t>(field)};
  const std::vector<ir::DimensionId>& dimensions = state.field(field).dimensions;
  for (std::size_t n = 0; n < dimensions.size(); ++n) spot[n + 1] = static_cast<std::int32_t>(state.at[dimensions[n]]);
  return spot;
}

template <Arithmetic A>
Value<A> undefined(State<A>& state, const Poison& poison) {
  if constexpr (A::kCertain) {
    return {{}, poison};
  } else {
    return {state.arithmetic.anything(poison.read->type, Cause::Unwritten)};
  }
}

template <Arithmetic A>
Value<A> undefined_in(State<A>& state, ir::FieldId field, const ir::Expr& expr) {
  const Spot spot = spot_in(state, field);
  return undefined(state, {&expr, spot[1], spot[2], spot[3], spot[4]});
}

/// Makes `value` that of a temporary at the current point.
template <Arithmetic A>
Value<A> keep(State<A>& state, ir::FieldId field, Value<A> value, const ir::Stmt& stmt) {
  const Spot spot = spot_in(state, field);
  state.arithmetic.stored_by(value.number, state.field(field).type, stmt);
  state.arithmetic.stored_in(value.number, {field, {spot[1], spot[2], spot[3]}, spot[4]}, stmt);
  return state.kept[spot] = value;
}

/// A scan, in the current column. All members of the carry change at once.
template <Arithmetic A>
[[gnu::noinline]] void run_scan(State<A>& state, const ir::Stmt& stmt, IntegerRange levels) {
  const auto& scan = std::get<ir::Scan>(stmt.node);
  const std::size_t count = scan.members.size();
  std::vector<Value<A>> carries;
  for (const ir::Scan::Member& member : scan.members) carries.push_back(evaluate(state, *member.init));
  for (std::int64_t n = 0; n <= levels.hi - levels.lo; ++n) {
    const Displaced level(state.at, scan.axis, scan.forward ? levels.lo + n : levels.hi - n);
    for (std::size_t m = 0; m < count; ++m) keep(state, scan.members[m].carry, carries[m], stmt);
    for (std::size_t m = 0; m < count; ++m) carries[m] = evaluate(state, *scan.members[m].next);
    for (std::size_t m = 0; m < count; ++m) keep(state, scan.members[m].target, carries[m], stmt);
  }
}

template <Arithmetic A>
Value<A> value_of(State<A>& state, const ir::Fetch& fetch, const ir::Expr& expr) {
  const Mesh& mesh = *state.mesh;
  if (ir::is_parameter(state.field(fetch.field).role)) {
    const std::optional<std::int64_t> index = mesh.index_in(fetch.field, state.at);
    if (!index) return undefined_in(state, fetch.field, expr);
    state.arithmetic.naming(state.layouts.front(), {fetch.field, {}, *index});
    if constexpr (!A::kCertain) {
      if (state.binding.call.arguments[fetch.field].doubt) return load_doubtful(state, fetch.field, *index);
    }
    return {state.arithmetic.number(element_of(state.binding.call.arguments[fetch.field].array, *index), expr.type)};
  }
  const Spot spot = spot_in(state, fetch.field);
  if (const auto known = state.kept.find(spot); known != state.kept.end()) return known->second;
  const auto [stmt, value] = mesh.definitions[fetch.field];
  if (value) return keep(state, fetch.field, evaluate(state, *value), *stmt);
  if (const auto levels = mesh.scan_levels.find(stmt); levels != mesh.scan_levels.end())
    run_scan(state, *stmt, levels->second);
  if (const auto known = state.kept.find(spot); known != state.kept.end()) return known->second;
  // Another rounding than that of `ieee` has moved a bound of `concat_where`.
  if (A::kCertain) stop_at({"rounding decides the range of this scan", "", "scan-range"}, state.site(stmt->pos));
  return undefined(state, {&expr});
}

template <Arithmetic A>
Value<A> value_of(State<A>& state, const ir::Coordinate& coordinate, const ir::Expr& expr) {
  return {state.arithmetic.number({.integer = state.at[coordinate.dimension]}, expr.type)};
}

/// An offset that is in doubt gives any of the points that it may lead to.
template <Arithmetic A>
Value<A> value_of(State<A>& state, const ir::Move& move, const ir::Expr& expr) {
  const std::int64_t base = (move.from ? state.at[*move.from] : 0) + move.offset;
  const auto operand_at = [&](std::int64_t by) {
    const Displaced there(state.at, move.dimension, base + std::clamp(by, -Displaced::kFarIndex, Displaced::kFarIndex));
    return evaluate(state, *move.operand);
  };
  if (!move.by) return operand_at(0);
  const Value<A> by = evaluate(state, *move.by);
  if (by.poison) return by;
  const auto [least, most] = state.arithmetic.range(by.number);
  if constexpr (!A::kCertain) {
    constexpr double kMostCandidates = 64;
    if (1.0 * most - 1.0 * least > kMostCandidates) return {state.arithmetic.anything(expr.type, Cause::Index)};
  }
  Value<A> value = operand_at(least);
  if constexpr (!A::kCertain) {
    for (std::int64_t other = least; other < most;)
      value.number = state.arithmetic.join(value.number, operand_at(++other).number, expr.type, Cause::Index);
  }
  state.arithmetic.chosen_by(value.number, by.number);
  return value;
}

/// What `table` holds for the current point. Nothing if it has no such row or slot.
template <Arithmetic A>
std::optional<std::int64_t> entry_of(const State<A>& state, ir::FieldId table) {
  const std::optional<std::int64_t> index = state.mesh->index_in(table, state.at);
  return index ? std::optional(element_of(state.binding.call.arguments[table].array, *index).integer) : std::nullopt;
}

template <Arithmetic A>
Value<A> value_of(State<A>& state, const ir::Hop& hop, const ir::Expr& expr) {
  const ir::DimensionId local = state.field(hop.table).dimensions[1];
  std::int64_t neighbour = 0;
  {
    const Displaced slot(state.at, local, hop.slot.value_or(state.at[local]));
    neighbour = entry_of(state, hop.table).value_or(ir::kSkipped);
    const IntegerRange valid = state.mesh->reach[hop.dimension];
    if (neighbour == ir::kSkipped || neighbour < valid.lo || neighbour > valid.hi)
      return undefined_in(state, hop.table, expr);
  }
  const Displaced there(state.at, hop.dimension, neighbour);
  return evaluate(state, *hop.operand);
}

/// The terms come in the order of the slots, and the arithmetic allows for the others.
template <Arithmetic A>
Value<A> value_of(State<A>& state, const ir::OverNeighbours& over, const ir::Expr& expr) {
  A& arithmetic = state.arithmetic;
  const Layout::Dimension slots = state.layouts[over.table + 1].dimensions[1];
  typename A::Total total{arithmetic.number(identity_of(over.op, expr.type), expr.type)};
  bool has_value = over.op == ir::BinaryOp::Add;
  for (std::int64_t n = 0; n < slots.extent; ++n) {
    const Displaced slot(state.at, state.field(over.table).dimensions[1], slots.lower + n);
    const std::optional<std::int64_t> neighbour = entry_of(state, over.table);
    if (!neighbour) return undefined_in(state, over.table, expr);
    if (neighbour == ir::kSkipped) continue;
    const Value<A> term = evaluate(state, *over.term);
    if (term.poison) return term;
    arithmetic.evaluating(expr, state.point);
    checked(state, expr.pos, [&] { arithmetic.accumulate(total, over.op, expr.type, term.number); });
    has_value = true;
  }
  if (has_value) return {arithmetic.result(total, over.op, expr.type)};
  const Displaced slot(state.at, state.field(over.table).dimensions[1], slots.lower);
  return undefined_in(state, over.table, expr);
}

template <Arithmetic A>
Value<A> value_of(State<A>& state, const ir::Overwritten& overwritten, const ir::Expr& expr) {
  return undefined_in(state, overwritten.field, expr);
}

template <Arithmetic A>
[[gnu::noinline]] Value<A> value_of(State<A>& state, const ir::Pointwise& pointwise, const ir::Expr& expr) {
  state.arithmetic.evaluating(expr, state.point);
  return std::visit([&](const auto& node) { return value_of(state, node, expr); }, pointwise.node);
}

/// `if` and `concat_where`: only the arm that is chosen is needed.
template <Arithmetic A>
[[gnu::noinline]] Value<A> value_of_chosen_arm(State<A>& state, const ir::Select& select, const ir::Expr& expr) {
  const Value<A> condition = evaluate(state, *select.condition);
  if (condition.poison) return condition;
  const Truth holds = truth_of(state, condition);
  Value<A> chosen = evaluate(state, holds == Truth::False ? *select.if_false : *select.if_true);
  if constexpr (!A::kCertain) {
    if (holds == Truth::Either) {
      const Value<A> other = evaluate(state, *select.if_false);
      return {state.arithmetic.join(chosen.number, other.number, expr.type, Cause::Branch)};
    }
  }
  state.arithmetic.chosen_by(chosen.number, condition.number);
  return chosen;
}

}  // namespace plumbline::interp
