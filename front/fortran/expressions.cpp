// Literals and operators. Each operation takes its type from its own operands.
#include <charconv>

#include "front/fortran/lowering.h"
#include "front/python/errors.h"
#include "ir/walk.h"

namespace plumbline::front::fortran {
namespace {

using ir::BinaryOp;

const std::map<std::string, BinaryOp> kOperators{
    {"+", BinaryOp::Add},    {"-", BinaryOp::Subtract},   {"*", BinaryOp::Multiply},     {"/", BinaryOp::Divide},
    {"<", BinaryOp::Less},   {"<=", BinaryOp::LessEqual}, {">", BinaryOp::Greater},      {">=", BinaryOp::GreaterEqual},
    {"==", BinaryOp::Equal}, {"/=", BinaryOp::NotEqual},  {"**", BinaryOp::Power},       {".and.", BinaryOp::And},
    {".or.", BinaryOp::Or},  {".eqv.", BinaryOp::Equal},  {".neqv.", BinaryOp::NotEqual}};

/// Rounded once, to its own kind.
ExprRef real_literal(std::string digits, Type type, const SourcePos& pos) {
  std::ranges::replace(digits, 'd', 'e');
  const double value =
      type == Type::Float32 ? std::strtof(digits.c_str(), nullptr) : std::strtod(digits.c_str(), nullptr);
  if (std::isinf(value))
    reject(pos, "this number is too large for its kind", "give it a larger kind, or use `--default-real 8`");
  return ir::make_float(value, type, pos);
}

ExprRef integer_literal(std::string_view digits, Type type, const SourcePos& pos) {
  if (digits.starts_with('+')) digits.remove_prefix(1);
  std::int64_t value = 0;
  const bool is_read = std::from_chars(digits.data(), digits.data() + digits.size(), value).ec == std::errc();
  const ExprRef literal = is_read ? converted(type, ir::make_integer(value, Type::Int64, pos)) : nullptr;
  if (!literal || !is_literal(literal))
    reject(pos, "this number is too large for its kind", "give it a larger kind, as in `1_8`");
  return literal;
}

}  // namespace

Operand Lowering::evaluate(const Node& node) {
  count_node();
  if (node.is("binary")) return binary_operation(node);
  const Descent descent(depth_, node.pos);
  if (std::optional<Operand> named = designator(node)) return std::move(*named);
  if (node.is("apply")) return function_reference(node);
  if (node.is("unary")) return unary_operation(node);
  if (node.is("array")) return array_constructor(node);
  if (node.is("text")) return text(node.text);
  if (!node.is("brackets")) return literal(node);
  Operand inner = evaluate(node[0]);
  if (inner.type.derived) return operand_of(copy_of(inner), node.pos);
  return {.type = inner.type, .extents = inner.extents, .at = inner.at, .text = inner.text};
}

Operand Lowering::literal(const Node& node) {
  using Base = DataType::Base;
  if (!node.is("integer") && !node.is("real") && !node.is("logical"))
    refuse(node.pos, fmt::format("`{}` here", node.text.empty() ? node.kind : node.text));
  if (node.is("real") && node.text.find('q') != std::string::npos) refuse(node.pos, "the type `real(16)`");
  const Base base = node.is("integer") ? Base::Integer : node.is("real") ? Base::Real : Base::Logical;
  const int plain = base != Base::Real ? 4 : node.text.find('d') != std::string::npos ? 8 : facts_.default_real;
  const DataType type = with_kind(base, node.children.empty() ? plain : constant_integer(node[0]), node.pos);
  Operand operand = Operand::of(base == Base::Logical ? ir::make_bool(node.text == ".true.", node.pos)
                                : base == Base::Real  ? real_literal(node.text, type.stored(), node.pos)
                                                      : integer_literal(node.text, type.stored(), node.pos));
  operand.type = type;
  return operand;
}

Operand Lowering::unary_operation(const Node& node) {
  const Operand operand = evaluate(node[0]);
  const bool is_sign = node.text == "-" || node.text == "+";
  if (is_sign ? !operand.type.is_number() : node.text != ".not." || !operand.type.is(DataType::Base::Logical))
    refuse(node.pos, fmt::format("`{}` on {}", node.text, operand.type.spelling()));
  return elementwise(operand.type, {operand}, node.pos, [&node](const std::vector<ExprRef>& x) {
    return node.text == "+" ? x[0] : unary(node.text == "-" ? ir::UnaryOp::Negate : ir::UnaryOp::Not, x[0], node.pos);
  });
}

Operand Lowering::binary_operation(const Node& node) {
  if (node.text.starts_with('.')) return logical_operation(node);
  const Operand a = evaluate(node[0]), b = evaluate(node[1]);
  if (a.type.is(DataType::Base::Character) && b.type.is(DataType::Base::Character)) return text_operation(node, a, b);
  if (!kOperators.contains(node.text) || !a.type.is_number() || !b.type.is_number())
    refuse(node.pos, fmt::format("`{}` on {} and {}", node.text, a.type.spelling(), b.type.spelling()));
  const BinaryOp op = kOperators.at(node.text);
  const DataType type = DataType::of(ir::is_comparison(op) ? Type::Bool : promote(a.type.stored(), b.type.stored()));
  return elementwise(type, {a, b}, node.pos, [this, op, &node](const std::vector<ExprRef>& x) {
    return op == BinaryOp::Power ? power(x[0], x[1], node.pos) : binary(op, x[0], x[1], node.pos);
  });
}

void Lowering::require_no_side_effect(const ir::Body& calls, std::size_t earlier_frames, const Node& operation) const {
  std::set<const Frame*> own;
  for (std::size_t n = earlier_frames; n < frames_.size(); ++n) own.insert(&frames_[n]);
  for (const ir::StmtRef& stmt : own.empty() ? ir::Body{} : calls) {
    for (const ir::Use& use : ir::uses_of(*stmt)) {
      const ir::Field& field = program_.fields[use.access.field];
      const auto owner = owners_.find(use.access.field);
      if (!use.writes || field.is_text || owner == owners_.end() || own.contains(owner->second)) continue;
      refuse(operation.pos, fmt::format("a function that changes `{}` beside `{}`, where it may or may not be called",
                                        field.name, operation.text));
    }
  }
}

/// A compiler may leave out either operand, or neither. So neither guards the other, nor may have a side effect.
Operand Lowering::logical_operation(const Node& node) {
  if (!kOperators.contains(node.text)) refuse(node.pos, fmt::format("the operator `{}`", node.text));
  const BinaryOp op = kOperators.at(node.text);
  Operands operands;
  for (const Node& part : node.children) {
    const std::size_t earlier_frames = frames_.size();
    const ir::Body before = collect([&] { operands.push_back(evaluate(part)); });
    if (!ir::is_comparison(op)) require_no_side_effect(before, earlier_frames, node);
    body_->insert(body_->end(), before.begin(), before.end());
    if (!operands.back().type.is(DataType::Base::Logical))
      refuse(node.pos, fmt::format("`{}` on {}", node.text, operands.back().type.spelling()));
  }
  const DataType type{DataType::Base::Logical, std::max(operands[0].type.kind, operands[1].type.kind)};
  return elementwise(type, operands, node.pos, [op, &node](const std::vector<ExprRef>& x) {
    for (const ExprRef& operand : x) {
      if (!ir::is_comparison(op) && whole_value(operand) == (op == BinaryOp::Or ? 1 : 0)) return operand;
    }
    return binary(op, x[0], x[1], node.pos);
  });
}

/// With an integer exponent it is products, and an integer to a negative power is 1 over that, truncated.
ExprRef Lowering::power(const ExprRef& base, const ExprRef& exponent, const SourcePos& pos) {
  const std::optional<std::int64_t> times = whole_value(exponent);
  if (is_float(exponent->type) || (is_integer(base->type) && times >= 0))
    return binary(BinaryOp::Power, base, exponent, pos);
  const ExprRef x = times == 2 || is_integer(base->type) ? shared(base) : base;
  if (times == 2) return binary(BinaryOp::Multiply, x, x, pos);
  // Compilers round a constant's power once.
  if (is_float(x->type))
    return times == 1 ? x : binary(is_literal(x) && times ? BinaryOp::Power : BinaryOp::WholePower, x, exponent, pos);
  const ExprRef n = shared(exponent), is_negative = binary(BinaryOp::Less, n, whole(0), pos);
  const ExprRef reciprocal = binary(BinaryOp::Divide, whole(1), select(is_negative, x, whole(1), pos), pos);
  return converted(promote(x->type, n->type), binary(BinaryOp::Power, select(is_negative, reciprocal, x, pos),
                                                     unary(ir::UnaryOp::Abs, n, pos), pos));
}

void Lowering::require_conformable(const Extents& a, const Extents& b, const SourcePos& pos) {
  if (a.empty() || b.empty()) return;
  if (a.size() != b.size()) reject(pos, fmt::format("arrays of {} and {} dimension(s) meet here", a.size(), b.size()));
  for (std::size_t n = 0; n < a.size(); ++n) {
    if (a[n] == b[n]) continue;
    require(binary(BinaryOp::Equal, a[n], b[n], pos), "shapes-differ",
            fmt::format("arrays with {{}} and {{}} elements along dimension {} meet here", n + 1),
            "give them one shape", {a[n], b[n]});
  }
}

/// A scalar among arrays is evaluated once, before any of their elements.
Operand Lowering::elementwise(const DataType& type, Operands operands, const SourcePos& pos,
                              std::function<ExprRef(const std::vector<ExprRef>&)> element) {
  Extents extents;
  for (const Operand& operand : operands) {
    require_conformable(extents, operand.extents, pos);
    if (extents.empty()) extents = operand.extents;
  }
  std::vector<std::function<ExprRef(const Position&)>> parts;
  for (const Operand& operand : operands)
    parts.push_back(operand.rank() > 0 ? operand.at
                                       : Operand::of(extents.empty() ? operand.value() : frozen(operand.value())).at);
  const auto at = [parts = std::make_shared<decltype(parts)>(std::move(parts)),
                   element = std::move(element)](const Position& position) {
    std::vector<ExprRef> values;
    for (const auto& part : *parts) values.push_back(part(position));
    return element(values);
  };
  return {type, extents, extents.empty() ? Operand::of(at({})).at : at};
}

/// As an assignment converts it.
Operand Lowering::as_type(const DataType& type, const Operand& operand, const SourcePos& pos) {
  if (type.is_number() ? !operand.type.is_number()
                       : type.base != operand.type.base || type.derived != operand.type.derived)
    refuse(pos, fmt::format("a conversion from {} to {}", operand.type.spelling(), type.spelling()));
  if (type.is(DataType::Base::Character)) return text_of_length(operand, type.length, pos);
  if (type.matches(operand.type)) return operand;
  return elementwise(type, {operand}, pos,
                     [type](const std::vector<ExprRef>& x) { return converted(type.stored(), x[0]); });
}

}  // namespace plumbline::front::fortran
