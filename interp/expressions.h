// The meaning of an expression at a point: one `value_of` for each node. What an operator does to numbers is the
// arithmetic's to say. Every operand is evaluated, from left to right, and poison in one is the result.
#pragma once

#include "interp/fields.h"
#include "interp/views.h"

namespace plumbline::interp {

/// The result of the operation that `expr` stands for.
template <Arithmetic A, class Operation>
Value<A> operate(State<A>& state, const ir::Expr& expr, const Operation& operation) {
  state.arithmetic.evaluating(expr, state.point);
  return {checked(state, expr.pos, operation)};
}

template <Arithmetic A>
Value<A> value_of(State<A>& state, const ir::Literal& literal, const ir::Expr& expr) {
  return {state.arithmetic.number(scalar_of(literal), expr.type)};
}

template <Arithmetic A>
[[gnu::noinline, gnu::flatten]] Value<A> load_by_index(State<A>& state, const ir::Access& access,
                                                       const ir::Expr& read) {
  typename A::Number indices{};
  const Places places = locate(state, access, indices);
  state.arithmetic.evaluating(read, state.point);
  Value<A> value = load(state, places.first, &read);
  if constexpr (!A::kCertain) {
    if (!places.is_one()) value = load_any(state, places);
  }
  state.arithmetic.chosen_by(value.number, indices);
  return value;
}

template <Arithmetic A>
Value<A> value_of(State<A>& state, const ir::Read& read, const ir::Expr& expr) {
  if (has_run_time_index(read.access))
    return read.access.view != 0 ? load_element(state, read.access, expr) : load_by_index(state, read.access, expr);
  note_touch(state, read.access, 0, false, expr.pos);
  state.arithmetic.evaluating(expr, state.point);
  return load(state, at_constant_offsets(read.access, state.point), &expr);
}

/// `K`.
template <Arithmetic A>
Value<A> value_of(State<A>& state, const ir::Level&, const ir::Expr& expr) {
  return operate(state, expr, [&] { return state.arithmetic.number({.integer = state.point.k}, expr.type); });
}

template <Arithmetic A>
Value<A> value_of(State<A>& state, const ir::Inquiry& inquiry, const ir::Expr& expr) {
  return operate(state, expr,
                 [&] { return state.arithmetic.number({.integer = answer_to(state, inquiry, expr.pos)}, expr.type); });
}

template <Arithmetic A>
Value<A> value_of(State<A>& state, const ir::Cast& cast, const ir::Expr& expr) {
  const Value<A> operand = evaluate(state, *cast.operand);
  state.arithmetic.evaluating(expr, state.point);
  return convert(state, operand, cast.operand->type, expr.type, expr.pos);
}

template <Arithmetic A>
Value<A> value_of(State<A>& state, const ir::Unary& unary, const ir::Expr& expr) {
  const Value<A> operand = evaluate(state, *unary.operand);
  if (operand.poison) return operand;
  return operate(state, expr, [&] { return state.arithmetic.unary(unary.op, unary.operand->type, operand.number); });
}

/// There is no short circuit, but `False and x` and `True or x` do not depend on `x`.
template <Arithmetic A>
bool decides_alone(const State<A>& state, ir::BinaryOp op, const Value<A>& operand) {
  if (operand.poison || (op != ir::BinaryOp::And && op != ir::BinaryOp::Or)) return false;
  return truth_of(state, operand) == (op == ir::BinaryOp::Or ? Truth::True : Truth::False);
}

/// Most operands are reads and literals, which `flatten` spares a call.
template <Arithmetic A>
[[gnu::noinline, gnu::flatten]] Value<A> value_of(State<A>& state, const ir::Binary& binary, const ir::Expr& expr) {
  const Value<A> lhs = evaluate(state, *binary.lhs);
  const Value<A> rhs = evaluate(state, *binary.rhs);
  if (lhs.poison) return decides_alone(state, binary.op, rhs) ? rhs : lhs;
  if (rhs.poison) return decides_alone(state, binary.op, lhs) ? lhs : rhs;
  return operate(state, expr,
                 [&] { return state.arithmetic.binary(binary.op, binary.lhs->type, lhs.number, rhs.number); });
}

/// `x if c else y` guards nothing: both arms are evaluated. Poison in the one that is not chosen is dropped.
template <Arithmetic A>
Value<A> value_of(State<A>& state, const ir::Select& select, const ir::Expr& expr) {
  if (select.guards) return value_of_chosen_arm(state, select, expr);
  const Value<A> condition = evaluate(state, *select.condition);
  const Value<A> if_true = evaluate(state, *select.if_true);
  const Value<A> if_false = evaluate(state, *select.if_false);
  state.arithmetic.evaluating(expr, state.point);
  if (condition.poison) return condition;
  const Truth holds = truth_of(state, condition);
  if constexpr (!A::kCertain) {
    if (holds == Truth::Either)
      return {state.arithmetic.join(if_true.number, if_false.number, expr.type, Cause::Branch)};
  }
  Value<A> chosen = holds == Truth::True ? if_true : if_false;
  state.arithmetic.chosen_by(chosen.number, condition.number);
  return chosen;
}

template <Arithmetic A>
Value<A> evaluate(State<A>& state, const ir::Expr& expr) {
  Value<A> value = std::visit([&](const auto& node) { return value_of(state, node, expr); }, expr.node);
  if (!value.poison) state.arithmetic.evaluated(value.number, expr, state.point);
  return value;
}

}  // namespace plumbline::interp
