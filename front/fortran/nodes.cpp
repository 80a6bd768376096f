#include "front/fortran/nodes.h"

#include <cmath>

namespace plumbline::front::fortran {
namespace {

using ir::BinaryOp;
using ir::UnaryOp;

template <class Kind>
ExprRef expr_of(Kind node, Type type, const SourcePos& pos) {
  return std::make_shared<const ir::Expr>(ir::Expr{std::move(node), type, pos});
}

double real_value(const ExprRef& literal) { return std::get<double>(std::get<ir::Literal>(literal->node).value); }

/// Null if it does not fit, which the run will then say.
ExprRef folded_whole(long double value, Type type, const SourcePos& pos) {
  const long double limit = std::ldexp(1.0L, static_cast<int>(8 * size_of(type) - 1));
  return value >= -limit && value < limit ? ir::make_integer(static_cast<std::int64_t>(value), type, pos) : nullptr;
}

bool compares(BinaryOp op, long double a, long double b) {
  if (op == BinaryOp::Equal || op == BinaryOp::NotEqual) return (a == b) == (op == BinaryOp::Equal);
  if (op == BinaryOp::Less || op == BinaryOp::LessEqual) return op == BinaryOp::Less ? a < b : a <= b;
  return op == BinaryOp::Greater ? a > b : a >= b;
}

template <class Number>
std::optional<Number> computed(BinaryOp op, Number a, Number b) {
  switch (op) {
    case BinaryOp::Add: return a + b;
    case BinaryOp::Subtract: return a - b;
    case BinaryOp::Multiply: return a * b;
    case BinaryOp::Divide: return b == 0 ? std::nullopt : std::optional(a / b);
    case BinaryOp::Min: return std::min(a, b);
    case BinaryOp::Max: return std::max(a, b);
    default: return std::nullopt;
  }
}

ExprRef folded_wholes(BinaryOp op, std::int64_t a, std::int64_t b, Type type, const SourcePos& pos) {
  if (ir::is_comparison(op)) return ir::make_bool(compares(op, a, b), pos);
  if (op == BinaryOp::And || op == BinaryOp::Or) return ir::make_bool(a + b > (op == BinaryOp::And ? 1 : 0), pos);
  if (op == BinaryOp::Power)
    return b >= 0 ? folded_whole(std::round(std::pow(static_cast<long double>(a), b)), type, pos) : nullptr;
  const std::optional<__int128> value = computed<__int128>(op, a, b);
  return value ? folded_whole(static_cast<long double>(*value), type, pos) : nullptr;
}

/// float64 has over twice the digits of float32, so rounding a result again gives float32's own.
ExprRef folded_reals(BinaryOp op, double a, double b, Type type, const SourcePos& pos) {
  if (ir::is_comparison(op)) return ir::make_bool(compares(op, a, b), pos);
  const std::optional<double> value = computed(op, a, b);
  return value && std::isfinite(*value) ? ir::make_float(*value, type, pos) : nullptr;
}

ExprRef folded(UnaryOp op, const ExprRef& operand, const SourcePos& pos) {
  if (const std::optional<std::int64_t> value = whole_value(operand)) {
    if (op == UnaryOp::Not) return ir::make_bool(*value == 0, pos);
    return op == UnaryOp::Abs && *value >= 0 ? operand
                                             : folded_whole(-static_cast<long double>(*value), operand->type, pos);
  }
  const double x = real_value(operand);
  const auto real = [&](double value) { return ir::make_float(value, operand->type, pos); };
  switch (op) {
    case UnaryOp::Negate: return real(-x);
    case UnaryOp::Abs: return real(std::abs(x));
    case UnaryOp::Floor: return real(std::floor(x));
    case UnaryOp::Ceil: return real(std::ceil(x));
    case UnaryOp::Trunc: return real(std::trunc(x));
    case UnaryOp::RoundAway: return real(std::round(x));
    case UnaryOp::SignBit: return ir::make_bool(std::signbit(x), pos);
    case UnaryOp::Sqrt: return x >= 0 ? real(std::sqrt(x)) : nullptr;
    default: return nullptr;
  }
}

ExprRef folded_cast(Type type, const ExprRef& operand) {
  const std::optional<std::int64_t> integer = whole_value(operand);
  const long double value = integer ? static_cast<long double>(*integer) : real_value(operand);
  if (!is_float(type)) return folded_whole(std::trunc(value), type, operand->pos);
  return ir::make_float(type == Type::Float32 ? static_cast<float>(value) : static_cast<double>(value), type,
                        operand->pos);
}

}  // namespace

ExprRef zero_of(Type type) { return is_float(type) ? ir::make_float(0, type) : ir::make_integer(0, type); }

bool is_literal(const ExprRef& expr) { return std::holds_alternative<ir::Literal>(expr->node); }

std::optional<std::int64_t> whole_value(const ExprRef& expr) {
  if (!is_literal(expr) || is_float(expr->type)) return std::nullopt;
  return std::get<std::int64_t>(std::get<ir::Literal>(expr->node).value);
}

ExprRef converted(Type type, const ExprRef& operand) {
  const ExprRef constant = operand->type != type && is_literal(operand) ? folded_cast(type, operand) : nullptr;
  return constant ? constant : ir::convert(type, operand);
}

ExprRef unary(UnaryOp op, const ExprRef& operand, const SourcePos& pos) {
  const ExprRef constant = is_literal(operand) ? folded(op, operand, pos) : nullptr;
  return constant ? constant : ir::make_unary(op, operand, pos);
}

ExprRef binary(BinaryOp op, const ExprRef& lhs, const ExprRef& rhs, const SourcePos& pos) {
  const Type type = promote(lhs->type, rhs->type);
  const ExprRef a = converted(type, lhs), b = converted(type, rhs);
  ExprRef constant;
  if (is_literal(a) && is_literal(b)) {
    constant = is_float(type) ? folded_reals(op, real_value(a), real_value(b), type, pos)
                              : folded_wholes(op, *whole_value(a), *whole_value(b), type, pos);
  }
  return constant ? constant : expr_of(ir::Binary{op, a, b}, ir::is_comparison(op) ? Type::Bool : type, pos);
}

ExprRef select(const ExprRef& condition, const ExprRef& if_true, const ExprRef& if_false, const SourcePos& pos) {
  const Type type = promote(if_true->type, if_false->type);
  if (const std::optional<std::int64_t> holds = whole_value(condition))
    return converted(type, *holds != 0 ? if_true : if_false);
  return ir::make_select(condition, converted(type, if_true), converted(type, if_false), pos);
}

ExprRef inquiry(ir::Inquiry::Kind kind, ir::ViewId view, std::size_t dimension, const SourcePos& pos) {
  return expr_of(ir::Inquiry{kind, view, dimension}, kind == ir::Inquiry::Kind::Exists ? Type::Bool : Type::Int32, pos);
}

ExprRef plus(const ExprRef& a, const ExprRef& b, const SourcePos& pos) {
  return whole_value(b) == 0 ? a : binary(BinaryOp::Add, a, b, pos);
}

ExprRef minus(const ExprRef& a, const ExprRef& b, const SourcePos& pos) {
  return whole_value(b) == 0 ? a : binary(BinaryOp::Subtract, a, b, pos);
}

ExprRef product(const std::vector<ExprRef>& factors, const SourcePos& pos) {
  ExprRef result = whole(1);
  for (const ExprRef& factor : factors)
    result = whole_value(result) == 1 ? factor : binary(BinaryOp::Multiply, result, factor, pos);
  return result;
}

ExprRef trips(const ExprRef& first, const ExprRef& last, const ExprRef& step, const SourcePos& pos) {
  const ExprRef span = minus(last, minus(first, step, pos), pos);
  const ExprRef count = whole_value(step) == 1 ? span : binary(BinaryOp::Divide, span, step, pos);
  return converted(Type::Int32, binary(BinaryOp::Max, count, whole(0), pos));
}

}  // namespace plumbline::front::fortran
