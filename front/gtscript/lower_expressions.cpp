// Expressions that give one value at each point.
#include "front/gtscript/lowering.h"
#include "ir/spelling.h"

namespace plumbline::front {
namespace {

[[noreturn]] void refuse_expression(const Node& node) {
  if (node.kind == Kind::Tuple) {
    illegal(node.pos, "tuple-shape", "a tuple stands where one value is needed", "unpack it, as in `a, b = ...`");
  }
  if (node.kind == Kind::Chain) {
    illegal(node.pos, "unsupported-expression", "GTScript has no chains of comparisons", "write `a < x and x < b`");
  }
  illegal(node.pos, "unsupported-expression",
          fmt::format("{} is not part of GTScript", node.kind == Kind::Opaque ? node.text : "this kind of expression"),
          "an expression holds numbers, fields, operators and calls");
}

[[noreturn]] void refuse_operator(const Node& node) {
  const std::string& op = node.text;
  illegal(node.pos, "unsupported-expression", fmt::format("GTScript has no `{}` on single values", op),
          op == "//"  ? "write `floor(a / b)` for floats; an integer quotient is `int(float64(a) / b)`, rounded to zero"
          : op == "@" ? "assign the product to a whole vector"
                      : "the operators are `+ - * / % **`, comparisons, `and`, `or` and `not`");
}

std::optional<Type> cast_named(std::string_view name, const ir::Program& program) {
  if (name == "int") return program.literal_int;
  if (name == "float") return program.literal_float;
  for (const Type type : {Type::Int32, Type::Int64, Type::Float32, Type::Float64}) {
    if (name == name_of(type)) return type;
  }
  return std::nullopt;
}

}  // namespace

ir::ExprRef Lowering::lower(const Node& node, Frame& frame) {
  const Descent descent(depth_, node.pos);
  charge(1, node.pos);
  if (const Carry* carry = carry_at(node, frame)) {
    if (carry->members.empty()) return ir::make_read(program_, {carry->field}, node.pos);
    illegal(node.pos, "tuple-shape", "this is a tuple, but one value is needed", "choose a member, as in `carry[0]`");
  }
  if (std::optional<ir::Access> access = access_of(node, frame))
    return ir::make_read(program_, std::move(*access), node.pos);
  if (node.is_name("K")) return ir::make_level(program_.literal_int, node.pos);
  if (node.kind == Kind::Number || !dotted_name(node).empty()) return literal_of(constant(node, frame), node);
  if (node.kind == Kind::Call) return lower_call(node, frame);
  if (node.kind == Kind::Unary || node.kind == Kind::Binary || node.kind == Kind::Conditional) {
    return lower_operator(node, frame);
  }
  if (node.kind != Kind::Subscript && node.kind != Kind::Attribute) refuse_expression(node);
  lower(node[0], frame);  // An unknown name is the likelier fault.
  illegal(node.pos, "index-form", "only a field can be indexed, and not in this way",
          "the forms are `f[0, 0, 1]`, `f[K + 1]`, `f[0, 0, 0][n]`, `f.A[n]` and `f.at(K=k)`");
}

ir::ExprRef Lowering::lower_operator(const Node& node, Frame& frame) {
  if (node.kind == Kind::Conditional) {
    // GT4Py inlines calls in this order, which shows where one changes its argument.
    ir::ExprRef condition = lower(node[1], frame);
    ir::ExprRef chosen = lower(node[0], frame);
    return ir::make_select(std::move(condition), std::move(chosen), lower(node[2], frame), node.pos);
  }
  ir::ExprRef first = lower(node[0], frame);
  if (node.kind == Kind::Binary) {
    const std::optional<ir::BinaryOp> op = ir::binary_op_named(node.text);
    if (!op) refuse_operator(node);
    return ir::make_binary(*op, std::move(first), lower(node[1], frame), node.pos);
  }
  if (node.text == "~") refuse_operator(node);
  if (node.text != "+") return ir::make_unary(*ir::unary_op_named(node.text), std::move(first), node.pos);
  if (first->type != Type::Bool) return first;
  illegal(node.pos, "operand-type", "`+` needs a number, but has only a bool", "convert it with `int(x)`");
}

ir::ExprRef Lowering::lower_builtin(const Node& call, Frame& frame) {
  const std::string& name = call[0].text;
  const std::optional<ir::BinaryOp> binary = name == "mod" ? ir::BinaryOp::Modulo : ir::binary_op_named(name);
  if (call.parts.size() != (binary ? 3U : 2U) || call.parts.back().kind == Kind::Keyword) {
    illegal(call.pos, "call-arguments",
            fmt::format("`{}` takes exactly {}, by position", name, binary ? "two arguments" : "one argument"),
            fmt::format("write `{}({})`", name, binary ? "a, b" : "x"));
  }
  ir::ExprRef first = lower(call[1], frame);
  if (binary) return ir::make_binary(*binary, std::move(first), lower(call[2], frame), call.pos);
  if (const std::optional<Type> type = cast_named(name, program_))
    return ir::make_cast(*type, std::move(first), call.pos);
  return ir::make_unary(*ir::unary_op_named(name), std::move(first), call.pos);
}

bool Lowering::is_builtin(std::string_view name) const {
  return name == "mod" || ir::unary_op_named(name) || ir::binary_op_named(name) || cast_named(name, program_);
}

ir::ExprRef Lowering::literal_of(const Value& value, const Node& node) {
  require_known(value, node.pos);
  const auto* number = value.as<Number>();
  if (!number) {
    illegal(
        node.pos, "not-a-number", "this is not a number, so it cannot be a value in a stencil",
        value.as<ir::Axes>() ? "of the axes, only `K` is a value" : "a constant must be a bool, an integer or a float");
  }
  const auto [type, python] = number->dtype;
  if (type == Type::Bool) return ir::make_bool(number->integer != 0, node.pos);
  if (is_float(type)) return ir::make_float(number->real, python ? program_.literal_float : type, node.pos);
  return ir::make_integer(number->integer, python ? program_.literal_int : type, node.pos);
}

}  // namespace plumbline::front
