// Python's operators. Only dimensions are promoted, and never types.
#include "front/next/lowering.h"
#include "ir/spelling.h"

namespace plumbline::front::next {
namespace {

using ir::BinaryOp;
using ir::UnaryOp;

Term number_like(const Term& term, int value, const SourcePos& pos) {
  return {is_float(term.type()) ? ir::make_float(value, term.type(), pos) : ir::make_integer(value, term.type(), pos)};
}

BinaryOp mirrored(BinaryOp op) {
  switch (op) {
    case BinaryOp::Less: return BinaryOp::Greater;
    case BinaryOp::LessEqual: return BinaryOp::GreaterEqual;
    case BinaryOp::Greater: return BinaryOp::Less;
    case BinaryOp::GreaterEqual: return BinaryOp::LessEqual;
    default: return op;
  }
}

std::optional<ir::Dimension> as_dimension(const Item& item) {
  return item.as<Value>() ? dimension_in(*item.as<Value>()) : std::nullopt;
}

void require_bools(const Node& node, const Term& a, const Term& b) {
  if (a.type() == Type::Bool && b.type() == Type::Bool) return;
  illegal(node.pos, "operand-type", fmt::format("`{}` takes bools alone", node.text),
          "put each comparison in parentheses, as in `(a < b) & (c < d)`");
}

bool fits_float32(const ir::Expr& expr) {
  const auto* literal = std::get_if<ir::Literal>(&expr.node);
  return literal && static_cast<float>(std::get<double>(literal->value)) == std::get<double>(literal->value);
}

}  // namespace

Term Lowering::unary(UnaryOp op, const Term& x, const SourcePos& pos) {
  const bool classifies = op >= UnaryOp::IsNan && op <= UnaryOp::IsFinite;
  return compose(ir::Unary{op, x.expr}, classifies ? Type::Bool : x.type(), {&x}, pos);
}

Term Lowering::binary(BinaryOp op, const Term& a, const Term& b, const SourcePos& pos) {
  return compose(ir::Binary{op, a.expr, b.expr}, ir::is_comparison(op) ? Type::Bool : a.type(), {&a, &b}, pos);
}

Term Lowering::select(const Term& condition, const Term& if_true, const Term& if_false, bool guards,
                      const SourcePos& pos) {
  return compose(ir::Select{condition.expr, if_true.expr, if_false.expr, guards}, if_true.type(),
                 {&condition, &if_true, &if_false}, pos);
}

Term Lowering::cast(Type type, const Term& x, const SourcePos& pos) {
  if (type == x.type()) return x;
  if (type == Type::Bool) return binary(BinaryOp::NotEqual, x, number_like(x, 0, pos), pos);
  return compose(ir::Cast{x.expr, true}, type, {&x}, pos);
}

void Lowering::require_numbers(std::string_view what, const Term& a, const Term& b, const SourcePos& pos) const {
  if (a.type() == Type::Bool || b.type() == Type::Bool)
    illegal(pos, "operand-type", fmt::format("`{}` needs numbers, and has a bool", what),
            "use `&`, `|` or `~`, or convert with `astype`");
  if (a.type() == b.type()) return;
  illegal(pos, "operand-type",
          fmt::format("`{}` needs one type, and has {} and {}", what, name_of(a.type()), name_of(b.type())),
          "convert one with `astype`, or write a literal as in `float32(0.5)`");
}

Term Lowering::power(const Term& base, const Term& exponent, const SourcePos& pos) {
  require_numbers("**", base, base, pos), require_numbers("**", exponent, exponent, pos);
  const bool narrows = is_float(exponent.type()) && exponent.type() > base.type() &&
                       (is_integer(base.type()) || !fits_float32(*exponent.expr));
  if (narrows) {
    unreadable(pos, "mixed-power",
               fmt::format("backends differ on whether this {} exponent is first made {}", name_of(exponent.type()),
                           name_of(base.type())),
               "give both one type, with `astype`");
  }
  return binary(BinaryOp::Power, base, cast(base.type(), exponent, exponent.expr->pos), pos);
}

/// With the dividend's sign.
Term Lowering::truncated_remainder(const Term& dividend, const Term& divisor, const SourcePos& pos) {
  const Term a = named(dividend, "", pos), b = named(divisor, "", pos);
  if (is_integer(a.type()))
    return binary(BinaryOp::Subtract, a, binary(BinaryOp::Multiply, binary(BinaryOp::Divide, a, b, pos), b, pos), pos);
  const Term size =
      named(binary(BinaryOp::Modulo, unary(UnaryOp::Abs, a, pos), unary(UnaryOp::Abs, b, pos), pos), "", pos);
  return select(unary(UnaryOp::SignBit, a, pos), unary(UnaryOp::Negate, size, pos), size, false, made_at(pos));
}

/// As in Python, a float's goes by the exact remainder, so `1.0 // 0.1` is 9.
Term Lowering::floor_division(const Term& dividend, const Term& divisor, const SourcePos& pos) {
  const Term a = named(dividend, "", pos), b = named(divisor, "", pos), zero = number_like(a, 0, pos);
  const Term rest = named(truncated_remainder(a, b, pos), "", pos);
  Term whole = binary(BinaryOp::Divide, binary(BinaryOp::Subtract, a, rest, pos), b, pos);
  if (is_float(a.type())) whole = unary(UnaryOp::Round, whole, pos);
  const Term signs_differ =
      binary(BinaryOp::NotEqual, binary(BinaryOp::Less, rest, zero, pos), binary(BinaryOp::Less, b, zero, pos), pos);
  const Term is_above = binary(BinaryOp::And, binary(BinaryOp::NotEqual, rest, zero, pos), signs_differ, pos);
  const Term floored = binary(BinaryOp::Subtract, whole, cast(a.type(), is_above, pos), pos);
  if (is_integer(a.type())) return floored;
  const Term quotient = named(binary(BinaryOp::Divide, a, b, pos), "", pos), result = named(floored, "", pos);
  // A zero has the sign of the quotient.
  const Term signed_result = select(binary(BinaryOp::Equal, result, zero, pos),
                                    binary(BinaryOp::Multiply, zero, quotient, pos), result, false, made_at(pos));
  return select(binary(BinaryOp::Equal, b, zero, pos), quotient, signed_result, false, made_at(pos));
}

Item Lowering::evaluate_unary(const Node& node) {
  const Term x = term_of(node[0]);
  if (node.text == "not" || node.text == "~") return require_bools(node, x, x), Item{unary(UnaryOp::Not, x, node.pos)};
  require_numbers(node.text, x, x, node.pos);
  return {node.text == "+" ? x : unary(UnaryOp::Negate, x, node.pos)};
}

Item Lowering::evaluate_binary(const Node& node) {
  const std::string& spelling = node.text;
  const std::optional<BinaryOp> op = spelling == "&"    ? BinaryOp::And
                                     : spelling == "|"  ? BinaryOp::Or
                                     : spelling == "^"  ? BinaryOp::NotEqual
                                     : spelling == "//" ? BinaryOp::Divide
                                                        : ir::binary_op_named(spelling);
  if (!op || spelling == "and" || spelling == "or")
    illegal(node.pos, "not-in-language", fmt::format("gt4py.next has no `{}`", spelling),
            "for bools, use `&`, `|` and `~`");
  const bool is_logical = is_among(spelling, "& | ^"), compares = ir::is_comparison(*op) && !is_logical;
  const Item left = evaluate(node[0]);
  if (as_dimension(left) && is_among(spelling, "+ -")) return {shift_along(*as_dimension(left), node)};
  const Item right = evaluate(node[1]);
  if (compares && as_dimension(left))
    return {compare_with_index(id_of(*as_dimension(left)), *op, term_in(right, node[1].pos), node.pos)};
  if (compares && as_dimension(right))
    return {compare_with_index(id_of(*as_dimension(right)), mirrored(*op), term_in(left, node[0].pos), node.pos)};
  if (const IndexSet* first = left.as<IndexSet>(), *second = right.as<IndexSet>();
      first && second && is_among(spelling, "& |"))
    return {IndexSet{binary(*op, first->holds, second->holds, node.pos), first->comparisons + second->comparisons}};

  const Term &a = term_in(left, node[0].pos), &b = term_in(right, node[1].pos);
  if (spelling == "**") return {power(a, b, node.pos)};
  is_logical ? require_bools(node, a, b) : require_numbers(spelling, a, b, node.pos);
  if (spelling == "%" && is_float(a.type()))
    illegal(node.pos, "operand-type", "`%` takes integers alone", "use `fmod`");
  return {spelling == "//" ? floor_division(a, b, node.pos) : binary(*op, a, b, node.pos)};
}

}  // namespace plumbline::front::next
