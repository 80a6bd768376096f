// The meaning of a statement at a point: one `perform` for each node. Each point decides for itself.
#pragma once

#include "interp/actions.h"

namespace plumbline::interp {

template <Arithmetic A>
void execute(State<A>& state, const ir::Stmt& stmt);

template <Arithmetic A>
void execute(State<A>& state, const ir::Body& body) {
  for (const ir::StmtRef& stmt : body) execute(state, *stmt);
}

// Assignment.

template <Arithmetic A>
void perform(State<A>& state, const ir::Assign& assign, const ir::Stmt& stmt) {
  Value<A> value = evaluate(state, *assign.value);
  if (!has_run_time_index(assign.target)) {
    note_touch(state, assign.target, 0, true, stmt.pos);
    return store(state, at_constant_offsets(assign.target, state.point), value, stmt);
  }
  if (assign.target.view != 0) return store_element(state, assign.target, value, stmt);
  const Places places = locate(state, assign.target, value.number);
  if constexpr (!A::kCertain) {
    if (!places.is_one()) return store_in_any(state, places, value, stmt);
  }
  store(state, places.first, value, stmt);
}

// `if`.

template <Arithmetic A>
void add_guard(State<A>& state, Value<A> condition) {
  if (state.guard.poison) return;
  if (!condition.poison) state.arithmetic.chosen_by(condition.number, state.guard.number);
  state.guard = std::move(condition);
}

/// A condition that rounding decides: both sides run from the same state, and what they leave is joined.
template <Arithmetic A, class First, class Second>
void go_both_ways(State<A>& state, const First& first, const Second& second, const ir::Stmt& stmt) {
  if constexpr (!A::kCertain) {
    state.journal.either(first, second, [&](Value<A>& cell, const Value<A>& other, Type type) {
      cell.number = state.arithmetic.join(cell.number, other.number, type, Cause::Branch);
      state.arithmetic.stored_by(cell.number, type, stmt);
    });
  }
}

template <Arithmetic A>
void perform(State<A>& state, const ir::If& branch, const ir::Stmt& stmt) {
  const auto run_then = [&] { execute(state, branch.then_body); };
  const auto run_else = [&] { execute(state, branch.else_body); };
  const Value<A> condition = evaluate(state, *branch.condition);
  const Value<A> outer = state.guard;
  add_guard(state, condition);
  if (condition.poison) {
    // Either arm might run, so all that either writes is poison.
    run_then();
    run_else();
  } else if (truth_of(state, condition) == Truth::Either) {
    go_both_ways(state, run_then, run_else, stmt);
  } else {
    execute(state, truth_of(state, condition) == Truth::True ? branch.then_body : branch.else_body);
  }
  state.guard = outer;
}

// `while` and `for`.

/// Counts a round. False if the loop is one that the bounds cannot leave.
template <Arithmetic A>
bool may_go_on(State<A>& state, Truth condition, const ir::Stmt& loop) {
  constexpr std::int64_t kMostDoubtfulTests = 64, kMostRoundsInDoubt = 2048;
  Rounds& rounds = state.rounds;
  const bool within_limit = ++rounds.all <= rounds.limit;
  if (A::kCertain && !within_limit) stop_step_limit(rounds.limit, state.site(loop.pos));
  if (condition == Truth::Either && ++rounds.doubtful_tests > kMostDoubtfulTests) return false;
  if (rounds.is_counted && rounds.doubtful_tests == 0) return within_limit;
  return within_limit && (!state.journal.in_doubt() || ++rounds.in_doubt <= kMostRoundsInDoubt);
}

/// Whatever such a loop might write from this point may now be anything.
template <Arithmetic A>
void give_up(State<A>& state, const ir::Stmt& loop) {
  if constexpr (!A::kCertain) {
    if (!state.uses.contains(&loop)) state.uses[&loop] = ir::uses_of(loop);
    if (state.is_fortran()) return give_up_elements(state, state.uses[&loop], loop);
    const auto [i, j, k] = state.point;
    for (const ir::Use& use : state.uses[&loop]) {
      const Box reached = intersection(column_of(state.point), columns_of(use.regions, state.binding.call.domain));
      if (!use.writes || is_empty(reached)) continue;
      const ir::Access& target = use.access;
      const Shape& shape = state.binding.shapes[target.field];
      const IntegerRange levels = target.level ? shape.levels : IntegerRange{k + target.offset.k, k + target.offset.k};
      const Places places{{target.field, {i, j, levels.lo}}, levels.hi - levels.lo + 1, shape.components};
      const Value<A> anything{state.arithmetic.anything(state.field(target.field).type, Cause::Loop)};
      places.for_each([&](const Place& place) { store(state, place, anything, loop); });
    }
  }
}

/// Runs `round` for as long as `test` gives true.
template <Arithmetic A, class Test, class Round>
void repeat(State<A>& state, const Test& test, const Round& round, const ir::Stmt& loop) {
  const Value<A> outer = state.guard;
  for (Truth holds = Truth::True; holds == Truth::True;) {
    const Value<A> condition = test();
    require_sound(state, condition, Sink::Loop, loop.pos);
    holds = truth_of(state, condition);
    if (holds == Truth::False) break;
    add_guard(state, condition);
    if (!may_go_on(state, holds, loop)) {
      give_up(state, loop);
      break;
    }
    if (holds == Truth::True) {
      round();
      continue;
    }
    // One backend may go on and another leave here. Only the states in which they leave are joined.
    const auto go_on = [&] {
      round();
      repeat(state, test, round, loop);
    };
    const auto leave = [] {};
    go_both_ways(state, go_on, leave, loop);
  }
  state.guard = outer;
}

template <Arithmetic A>
void perform(State<A>& state, const ir::While& loop, const ir::Stmt& stmt) {
  const auto test = [&] { return evaluate(state, *loop.condition); };
  const auto round = [&] { execute(state, loop.body); };
  if (!state.is_fortran()) return repeat(state, test, round, stmt);
  const Rounds outer = std::exchange(state.rounds, {state.step_limit});
  repeat(state, test, round, stmt);
  state.rounds = outer;
}

template <Arithmetic A>
typename A::Number bound_of_range(State<A>& state, const ir::Expr& bound) {
  const Value<A> value = convert(state, evaluate(state, bound), bound.type, Type::Int64, bound.pos);
  require_sound(state, value, Sink::Loop, bound.pos);
  return value.number;
}

/// `DO`: the counter moves on before each test, unless the loop has been left.
template <Arithmetic A, class Number = typename A::Number>
void run_do(State<A>& state, const ir::For& loop, const ir::Stmt& stmt, Number next, const Number& stop,
            const Number& step) {
  A& arithmetic = state.arithmetic;
  const ir::BinaryOp within = arithmetic.range(step).lo > 0 ? ir::BinaryOp::LessEqual : ir::BinaryOp::GreaterEqual;
  const auto move_on = [&] { store_converted(state, loop.counter, {next}, Type::Int64, stmt); };
  bool may_have_left = false;
  const auto test = [&]() -> Value<A> {
    if (!loop.until) return move_on(), Value<A>{arithmetic.binary(within, Type::Int64, next, stop)};
    const Value<A> left = evaluate(state, *loop.until);
    if (left.poison) return left;
    may_have_left = truth_of(state, left) == Truth::Either;
    if (may_have_left)
      go_both_ways(
          state, move_on, [] {}, stmt);
    if (truth_of(state, left) == Truth::False) move_on();
    return {arithmetic.binary(ir::BinaryOp::And, Type::Bool,
                              arithmetic.unary(ir::UnaryOp::Not, Type::Bool, left.number),
                              arithmetic.binary(within, Type::Int64, next, stop))};
  };
  const auto round = [&] {
    if (may_have_left) move_on();
    execute(state, loop.body);
    next = checked(state, stmt.pos, [&] { return arithmetic.binary(ir::BinaryOp::Add, Type::Int64, next, step); });
  };
  const Rounds outer = std::exchange(state.rounds, {state.step_limit + state.memory.most_components(), true});
  try {
    repeat(state, test, round, stmt);
  } catch (const NoMeaning& error) {
    stop_in_round(error, state.field(loop.counter), arithmetic.range(next).lo, stmt.pos);
  }
  state.rounds = outer;
}

/// `for-loop`: each point evaluates the bounds once.
template <Arithmetic A>
void perform(State<A>& state, const ir::For& loop, const ir::Stmt& stmt) {
  A& arithmetic = state.arithmetic;
  auto next = bound_of_range(state, *loop.start);
  const auto stop = bound_of_range(state, *loop.stop);
  const auto step = bound_of_range(state, *loop.step);
  const IntegerRange steps = arithmetic.range(step);
  if (steps.lo <= 0 && steps.hi >= 0) {
    if (A::kCertain) stop_zero_step(state.site(loop.step->pos));
    return give_up(state, stmt);
  }
  if (loop.is_do) return run_do(state, loop, stmt, next, stop, step);
  const ir::BinaryOp short_of = steps.lo > 0 ? ir::BinaryOp::Less : ir::BinaryOp::Greater;
  const auto test = [&] { return Value<A>{arithmetic.binary(short_of, Type::Int64, next, stop)}; };
  const auto round = [&] {
    store_converted(state, loop.counter, {next}, Type::Int64, stmt);
    execute(state, loop.body);
    next = checked(state, stmt.pos, [&] { return arithmetic.binary(ir::BinaryOp::Add, Type::Int64, next, step); });
  };
  repeat(state, test, round, stmt);
}

// `with horizontal(region[...])`.

template <Arithmetic A>
void perform(State<A>& state, const ir::Region& region, const ir::Stmt&) {
  const Box reached = intersection(column_of(state.point), columns_of(region, state.binding.call.domain));
  if (!is_empty(reached)) execute(state, region.body);
}

// These span many points: see scans.h and reductions.h.

template <Arithmetic A>
void perform(State<A>&, const ir::Scan&, const ir::Stmt&) {
  throw std::logic_error("a scan runs on whole columns");
}

template <Arithmetic A>
void perform(State<A>&, const ir::Reduce&, const ir::Stmt&) {
  throw std::logic_error("a reduction runs on whole columns");
}

template <Arithmetic A>
void execute(State<A>& state, const ir::Stmt& stmt) {
  std::visit([&](const auto& node) { perform(state, node, stmt); }, stmt.node);
}

}  // namespace plumbline::interp
