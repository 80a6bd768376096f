// The meaning of a `reduction`: it combines its terms in their own type, and converts the result as it stores it.
// The language fixes no order. A schedule gives the terms in I, J, K order, and the arithmetic allows for the others.
#pragma once

#include <array>

#include "interp/expressions.h"

namespace plumbline::interp {

inline ir::BinaryOp operation_of(const ir::Reduce& reduce, std::size_t target) {
  if (reduce.kind == ir::ReduceKind::Sum) return ir::BinaryOp::Add;
  return reduce.kind == ir::ReduceKind::Max || target == 1 ? ir::BinaryOp::Max : ir::BinaryOp::Min;
}

/// A reduction under way, for one element of its targets.
template <Arithmetic A>
struct Total {
  std::array<typename A::Total, 2> by_target;
  decltype(Value<A>::poison) poison;
};

template <Arithmetic A>
Total<A> empty_total(State<A>& state, const ir::Stmt& stmt) {
  const auto& reduce = std::get<ir::Reduce>(stmt.node);
  const Type type = reduce.value->type;
  Total<A> total{};
  for (std::size_t t = 0; t < reduce.targets.size(); ++t) {
    total.by_target[t] = typename A::Total{state.arithmetic.number(identity_of(operation_of(reduce, t), type), type)};
  }
  return total;
}

template <Arithmetic A>
void add_term(State<A>& state, const ir::Stmt& stmt, ir::Index3 point, Total<A>& total) {
  const auto& reduce = std::get<ir::Reduce>(stmt.node);
  state.start_at(point);
  const Value<A> term = evaluate(state, *reduce.value);
  if (!total.poison) total.poison = term.poison;
  for (std::size_t t = 0; t < reduce.targets.size() && !total.poison; ++t) {
    checked(state, stmt.pos, [&] {
      state.arithmetic.accumulate(total.by_target[t], operation_of(reduce, t), reduce.value->type, term.number);
    });
  }
}

template <Arithmetic A>
void store_total(State<A>& state, const ir::Stmt& stmt, std::size_t target, ir::Index3 point, const Total<A>& total) {
  const auto& reduce = std::get<ir::Reduce>(stmt.node);
  const Type type = reduce.value->type;
  state.start_at(point);
  const Value<A> value{state.arithmetic.result(total.by_target[target], operation_of(reduce, target), type),
                       total.poison};
  store_converted(state, reduce.targets[target], value, type, stmt);
}

}  // namespace plumbline::interp
