// An expression, laid out for being evaluated at many points.
#pragma once

#include "ir/overloaded.h"
#include "ir/walk.h"

namespace plumbline::interp {

/// One node of an expression, with room for its value at the current point.
template <class Value>
struct Term {
  const ir::Expr* expr;
  std::vector<const Value*> operands;  ///< Of a read: its level if it has one, and then its data indices.
  Value value;
};

/// The nodes of an expression, each after its operands. No operator skips an operand, so this is also the order in
/// which they are evaluated.
template <class Value>
class Formula {
 public:
  explicit Formula(const ir::ExprRef& expr) {
    // Terms point at one another, so they must not move.
    std::size_t nodes = 0, constants = 0;
    ir::for_each_expr(expr, [&](const ir::Expr& node) { ++(is_literal(node) ? constants : nodes); });
    literals.reserve(constants), operations.reserve(nodes);
    result = add(*expr);
  }
  Formula(Formula&&) noexcept = default;

  std::vector<Term<Value>> literals, operations;
  const Value* result;

 private:
  static bool is_literal(const ir::Expr& expr) { return std::holds_alternative<ir::Literal>(expr.node); }

  const Value* add(const ir::Expr& expr) {
    Term<Value> term{&expr};
    const auto take = [&](const auto&... each) { (term.operands.push_back(add(*each)), ...); };
    std::visit(Overloaded{[&](const ir::Read& read) {
                            if (read.access.level) take(read.access.level);
                            for (const ir::ExprRef& index : read.access.indices) take(index);
                          },
                          [&](const ir::Cast& cast) { take(cast.operand); },
                          [&](const ir::Unary& unary) { take(unary.operand); },
                          [&](const ir::Binary& binary) { take(binary.lhs, binary.rhs); },
                          [&](const ir::Select& select) { take(select.condition, select.if_true, select.if_false); },
                          [](const auto&) {}},
               expr.node);
    return &(is_literal(expr) ? literals : operations).emplace_back(std::move(term)).value;
  }
};

}  // namespace plumbline::interp
