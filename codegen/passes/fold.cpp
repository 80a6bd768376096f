#include "codegen/passes/fold.h"

#include "ir/walk.h"

namespace plumbline::codegen {
namespace {

using ir::BinaryOp;
using Value = std::optional<std::int64_t>;

Value evaluate(BinaryOp op, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  switch (op) {
    case BinaryOp::Add: return __builtin_add_overflow(a, b, &result) ? Value{} : result;
    case BinaryOp::Subtract: return __builtin_sub_overflow(a, b, &result) ? Value{} : result;
    case BinaryOp::Multiply: return __builtin_mul_overflow(a, b, &result) ? Value{} : result;
    case BinaryOp::Modulo: return a >= 0 && b > 0 ? a % b : Value{};
    case BinaryOp::Min: return std::min(a, b);
    case BinaryOp::Max: return std::max(a, b);
    case BinaryOp::Less: return a < b;
    case BinaryOp::LessEqual: return a <= b;
    case BinaryOp::Greater: return a > b;
    case BinaryOp::GreaterEqual: return a >= b;
    case BinaryOp::Equal: return a == b;
    case BinaryOp::NotEqual: return a != b;
    case BinaryOp::And: return a & b;
    case BinaryOp::Or: return a | b;
    case BinaryOp::Divide:
    case BinaryOp::WholePower:
    case BinaryOp::Power: break;
  }
  return {};
}

/// The value of `expr`, whose operands are folded already.
Value evaluate(const ir::Expr& expr, const Constants& constants) {
  if (const auto* read = std::get_if<ir::Read>(&expr.node); read && is_centre(read->access)) {
    const auto known = constants.find(read->access.field);
    if (known != constants.end()) return known->second;
  }
  if (const auto* cast = std::get_if<ir::Cast>(&expr.node)) return constant_of(*cast->operand);
  if (const auto* unary = std::get_if<ir::Unary>(&expr.node)) {
    const Value a = constant_of(*unary->operand);
    if (a && unary->op == ir::UnaryOp::Negate) return evaluate(BinaryOp::Subtract, 0, *a);
    if (a && unary->op == ir::UnaryOp::Not) return *a == 0;
  }
  if (const auto* binary = std::get_if<ir::Binary>(&expr.node)) {
    const Value a = constant_of(*binary->lhs), b = constant_of(*binary->rhs);
    if (a && b) return evaluate(binary->op, *a, *b);
  }
  return {};
}

bool fits(std::int64_t value, Type type) {
  return with_native_type(
      type, [&](auto zero) { return static_cast<std::int64_t>(static_cast<decltype(zero)>(value)) == value; });
}

}  // namespace

std::optional<std::int64_t> constant_of(const ir::Expr& expr) {
  const auto* literal = std::get_if<ir::Literal>(&expr.node);
  if (!literal || is_float(expr.type)) return std::nullopt;
  return std::get<std::int64_t>(literal->value);
}

bool is_centre(const ir::Access& access) {
  return access.offset == ir::Offset{} && !access.level && access.indices.empty();
}

ir::ExprRef fold(const ir::ExprRef& expr, const Constants& constants) {
  ir::ExprRef folded = ir::map_operands(expr, [&](const ir::ExprRef& operand) { return fold(operand, constants); });
  if (const auto* select = std::get_if<ir::Select>(&folded->node)) {
    if (const Value choice = constant_of(*select->condition)) return *choice ? select->if_true : select->if_false;
  }
  const Value value = is_float(expr->type) ? Value{} : evaluate(*folded, constants);
  if (!value || !fits(*value, expr->type)) return folded;
  return std::make_shared<const ir::Expr>(ir::Expr{ir::Literal{*value}, expr->type, expr->pos});
}

ir::ExprRef moved(const ir::ExprRef& expr, ir::Offset by, const ir::Program& program) {
  const auto* read = std::get_if<ir::Read>(&expr->node);
  if (!read) return ir::map_operands(expr, [&](const ir::ExprRef& operand) { return moved(operand, by, program); });
  ir::Access access = read->access;
  if (program.fields[access.field].axes.i) access.offset.i += by.i;
  if (program.fields[access.field].axes.j) access.offset.j += by.j;
  return std::make_shared<const ir::Expr>(ir::Expr{ir::Read{access}, expr->type, expr->pos});
}

}  // namespace plumbline::codegen
