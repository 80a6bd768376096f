// Nothing here folds or simplifies: a node is what was asked for, plus the conversions that typing implies.
#include "ir/build.h"

#include <fmt/format.h>

#include "ir/spelling.h"

namespace plumbline::ir {
namespace {

template <class Node>
ExprRef make_expr(Node node, Type type, SourcePos pos) {
  return std::make_shared<const Expr>(Expr{std::move(node), type, std::move(pos)});
}

[[noreturn]] void refuse_node(const SourcePos& pos, std::string rule, std::string message, std::string help) {
  throw IllegalProgram({pos, std::move(message), std::move(help), std::move(rule)});
}

/// Integers go through float32 wherever a float is needed, whatever the literal precision.
Type float_type_for(Type type) { return promote(type, Type::Float32); }

void require_bool(const Expr& operand, std::string_view what, const SourcePos& pos) {
  if (operand.type == Type::Bool) return;
  refuse_node(pos, "operand-type", fmt::format("`{}` needs a bool, but this is {}", what, name_of(operand.type)),
              "compare it, as in `x != 0`");
}

void require_number(Type type, std::string_view what, const SourcePos& pos) {
  if (type != Type::Bool) return;
  refuse_node(pos, "operand-type", fmt::format("`{}` needs a number, but has only bools", what),
              "use `and`, `or` or `not`, or convert with `int(x)`");
}

void require_index(const Expr& index, std::string_view what, const Field& field) {
  if (is_integer(index.type)) return;
  refuse_node(index.pos, "index-type",
              fmt::format("the {} of `{}` must be an integer, but is {}", what, field.name, name_of(index.type)),
              "convert it with `int(x)`");
}

void check_access(const Field& field, const Access& access, const SourcePos& pos) {
  const bool moves_in_k = access.offset.k != 0 || access.level;
  if ((access.offset.i != 0 && !field.axes.i) || (access.offset.j != 0 && !field.axes.j) ||
      (moves_in_k && !field.axes.k)) {
    refuse_node(pos, "missing-axis", fmt::format("`{}` is indexed on an axis that it lacks", field.name),
                "drop that index");
  }
  if (access.level) require_index(*access.level, access.absolute ? "level" : "K offset", field);
  if (access.indices.size() != field.data_dims.size()) {
    refuse_node(pos, "index-count",
                fmt::format("`{}` has {} data dimension(s), but is given {} data index(es)", field.name,
                            field.data_dims.size(), access.indices.size()),
                "give one index for each data dimension, as in `f[0, 0, 0][n]` or `table.A[n]`");
  }
  for (std::size_t n = 0; n < access.indices.size(); ++n) {
    const Expr& index = *access.indices[n];
    require_index(index, "data index", field);
    const auto* literal = std::get_if<Literal>(&index.node);
    if (!literal) continue;
    const std::int64_t value = std::get<std::int64_t>(literal->value);
    if (value >= 0 && value < field.data_dims[n]) continue;
    refuse_node(index.pos, "index-range", fmt::format("the data index {} of `{}` is out of range", value, field.name),
                fmt::format("that dimension runs from 0 to {}", field.data_dims[n] - 1));
  }
}

}  // namespace

ExprRef make_bool(bool value, SourcePos pos) {
  return make_expr(Literal{std::int64_t{value}}, Type::Bool, std::move(pos));
}

ExprRef make_integer(std::int64_t value, Type type, SourcePos pos) {
  if (is_float(type)) throw std::logic_error("make_integer needs an integer type");
  const bool fits = with_native_type(
      type, [&](auto zero) { return static_cast<std::int64_t>(static_cast<decltype(zero)>(value)) == value; });
  if (!fits) {
    refuse_node(pos, "literal-range", fmt::format("{} does not fit {}", value, name_of(type)),
                "write it as a float, or as a constant of a wider NumPy type");
  }
  return make_expr(Literal{value}, type, std::move(pos));
}

ExprRef make_float(double value, Type type, SourcePos pos) {
  if (!is_float(type)) throw std::logic_error("make_float needs a float type");
  return make_expr(Literal{type == Type::Float32 ? double{static_cast<float>(value)} : value}, type, std::move(pos));
}

ExprRef make_level(Type type, SourcePos pos) { return make_expr(Level{}, type, std::move(pos)); }

ExprRef make_read(const Program& program, Access access, SourcePos pos) {
  const Field& field = program.fields.at(access.field);
  check_access(field, access, pos);
  return make_expr(Read{std::move(access)}, field.type, std::move(pos));
}

ExprRef make_cast(Type type, ExprRef operand, SourcePos pos) {
  if (type < Type::Int32) {
    refuse_node(pos, "unknown-function", fmt::format("the language has no cast to {}", name_of(type)),
                "store the value in a temporary of that type");
  }
  return make_expr(Cast{std::move(operand), true}, type, std::move(pos));
}

ExprRef convert(Type type, ExprRef operand) {
  if (operand->type == type) return operand;
  SourcePos pos = operand->pos;
  return make_expr(Cast{std::move(operand), false}, type, std::move(pos));
}

ExprRef make_unary(UnaryOp op, ExprRef operand, SourcePos pos) {
  if (op == UnaryOp::Not) {
    require_bool(*operand, "not", pos);
    return make_expr(Unary{op, std::move(operand)}, Type::Bool, std::move(pos));
  }
  require_number(operand->type, spelling_of(op), pos);
  const bool keeps_integers = op <= UnaryOp::Trunc;
  const bool classifies = op >= UnaryOp::IsNan && op <= UnaryOp::IsFinite;
  const Type type = keeps_integers ? operand->type : float_type_for(operand->type);
  return make_expr(Unary{op, convert(type, std::move(operand))}, classifies ? Type::Bool : type, std::move(pos));
}

ExprRef make_binary(BinaryOp op, ExprRef lhs, ExprRef rhs, SourcePos pos) {
  Type type = promote(lhs->type, rhs->type);
  if (op == BinaryOp::And || op == BinaryOp::Or) {
    require_bool(*lhs, spelling_of(op), lhs->pos);
    require_bool(*rhs, spelling_of(op), rhs->pos);
  } else if (!is_comparison(op)) {
    require_number(type, spelling_of(op), pos);
  }
  if (op == BinaryOp::Divide) type = float_type_for(type);
  return make_expr(Binary{op, convert(type, std::move(lhs)), convert(type, std::move(rhs))},
                   is_comparison(op) ? Type::Bool : type, std::move(pos));
}

ExprRef make_select(ExprRef condition, ExprRef if_true, ExprRef if_false, SourcePos pos) {
  if (condition->type != Type::Bool) {
    refuse_node(condition->pos, "condition-type",
                fmt::format("a condition must be a bool, but this is {}", name_of(condition->type)),
                "compare it, as in `x != 0`");
  }
  const Type type = promote(if_true->type, if_false->type);
  return make_expr(Select{std::move(condition), convert(type, std::move(if_true)), convert(type, std::move(if_false))},
                   type, std::move(pos));
}

StmtRef make_assign(const Program& program, Access target, ExprRef value, SourcePos pos) {
  const Field& field = program.fields.at(target.field);
  if (field.role == Role::Scalar) {
    refuse_node(pos, "scalar-write", fmt::format("`{}` is a scalar parameter, which is read-only", field.name),
                "assign to a temporary with another name");
  }
  check_access(field, target, pos);
  return make_stmt(Assign{std::move(target), convert(field.type, std::move(value))}, std::move(pos));
}

}  // namespace plumbline::ir
