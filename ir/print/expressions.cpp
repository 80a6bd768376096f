#include "ir/print/expressions.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "ir/spelling.h"
#include "support/overloaded.h"

namespace plumbline::ir::printing {
namespace {

/// How tightly Python binds each kind of expression.
enum Power { kConditional, kOr, kAnd, kNot, kComparison, kSum, kProduct, kSign, kExponent, kAtom };

Power power_of(BinaryOp op) {
  if (op == BinaryOp::Add || op == BinaryOp::Subtract) return kSum;
  if (op == BinaryOp::Power) return kExponent;
  if (op == BinaryOp::And || op == BinaryOp::Or) return op == BinaryOp::And ? kAnd : kOr;
  return is_comparison(op) ? kComparison : kProduct;
}

/// The fewest digits that give the value back when Python reads them as a double.
std::string digits_of(double value, Type type) {
  if (std::isnan(value)) return "float(\"nan\")";
  if (std::isinf(value)) return value < 0 ? "float(\"-inf\")" : "float(\"inf\")";
  std::string text = fmt::format("{}", value);
  if (type == Type::Float32) {
    const std::string shorter = fmt::format("{}", static_cast<float>(value));
    double read = 0;
    std::from_chars(shorter.data(), shorter.data() + shorter.size(), read);
    if (static_cast<float>(read) == static_cast<float>(value)) text = shorter;
  }
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string python_number(const Expr& literal) {
  return std::visit(Overloaded{[&](double value) { return digits_of(value, literal.type); },
                               [&](std::int64_t value) -> std::string {
                                 return literal.type != Type::Bool ? std::to_string(value) : value ? "True" : "False";
                               }},
                    std::get<Literal>(literal.node).value);
}

/// As in `F32_NEG_0_5`.
std::string name_for(const Expr& literal) {
  const std::string number = python_number(literal);
  std::string name = fmt::format("{}{}_", is_float(literal.type) ? 'F' : 'I', 8 * size_of(literal.type));
  for (const char c : number.starts_with("float") ? number.substr(7, number.size() - 9) : number) {
    if (c == '-' || c == '.') name += c == '-' ? "NEG_" : "_";
    if (std::isalnum(c)) name += static_cast<char>(std::toupper(c));
  }
  return name;
}

/// The operands as they can be written: without their conversions if promotion brings those back.
std::pair<const Expr&, const Expr&> as_written(const Expr& a, const Expr& b, Type at_least) {
  const Type promoted = promote(unconverted(a).type, unconverted(b).type);
  if (promote(promoted, at_least) == a.type && (promoted != Type::Bool || a.type == Type::Bool)) {
    return {unconverted(a), unconverted(b)};
  }
  return {a, b};
}

bool starts_with_level(const Expr& expr) {
  const auto* binary = std::get_if<Binary>(&unconverted(expr).node);
  if (binary && power_of(binary->op) == kSum) return starts_with_level(*binary->lhs);
  return std::holds_alternative<Level>(unconverted(expr).node);
}

}  // namespace

std::string Preamble::fresh_name(std::string hint) {
  while (!names.insert(hint).second) hint += '_';
  return hint;
}

const Expr& unconverted(const Expr& expr) {
  const auto* cast = std::get_if<Cast>(&expr.node);
  return cast && !cast->written ? *cast->operand : expr;
}

std::string ExpressionPrinter::operator()(const Expr& expr, int least_power) {
  Text printed = text_of(expr);
  return printed.power < least_power ? "(" + printed.text + ")" : std::move(printed.text);
}

ExpressionPrinter::Text ExpressionPrinter::text_of(const Expr& expr) {
  auto& print = *this;
  return visit_gtscript(
      Overloaded{
          [&](const Literal&) { return literal(expr); },
          [&](const Read& read) {
            return Text{access(read.access), kAtom};
          },
          [&](const Level&) {
            return Text{word("K"), kAtom};
          },
          [&](const Cast& cast) {
            const std::string type(name_of(expr.type));
            return Text{fmt::format("{}({})", expr.type < Type::Int32 ? type : word(type), print(*cast.operand)),
                        kAtom};
          },
          [&](const Unary& node) { return unary(node); },
          [&](const Binary& node) { return binary(node); },
          [&](const Select& select) {
            const auto [yes, no] = as_written(*select.if_true, *select.if_false, Type::Bool);
            std::string text = print(yes, kOr);
            text += " if " + print(*select.condition, kOr);
            return Text{std::move(text) + " else " + print(no), kConditional};
          },
      },
      expr.node);
}

ExpressionPrinter::Text ExpressionPrinter::literal(const Expr& expr) {
  const std::string text = constant(expr);
  // The least integer is the negation of one that does not fit, so GT4Py cannot read it as a literal.
  const bool least = text == std::to_string(expr.type == Type::Int32 ? std::numeric_limits<std::int32_t>::min()
                                                                     : std::numeric_limits<std::int64_t>::min());
  if (text.ends_with(')') || least) return {named_constant(expr, text), whole_file_ || !least ? kAtom : kSign};
  return {text, text.starts_with('-') ? kSign : kAtom};
}

std::string ExpressionPrinter::constant(const Expr& literal) {
  const bool plain =
      literal.type == Type::Bool || literal.type == program_.literal_int || literal.type == program_.literal_float;
  return plain ? python_number(literal) : numpy_scalar(literal);
}

std::string ExpressionPrinter::numpy_scalar(const Expr& literal) {
  return fmt::format("{}({})", type(literal.type), python_number(literal));
}

std::string ExpressionPrinter::named_constant(const Expr& literal, std::string value) {
  if (!whole_file_) return value;
  const auto [entry, fresh] = preamble_.constants.try_emplace(std::move(value));
  if (fresh) entry->second = preamble_.fresh_name(name_for(literal));
  return entry->second;
}

ExpressionPrinter::Text ExpressionPrinter::unary(const Unary& unary) {
  auto& print = *this;
  const Expr& operand =
      as_written(*unary.operand, *unary.operand, unary.op <= UnaryOp::Trunc ? Type::Bool : Type::Float32).first;
  if (unary.op == UnaryOp::Negate) return {"-" + print(operand, kExponent), kSign};
  if (unary.op == UnaryOp::Not) return {"not " + print(operand, kNot), kNot};
  const std::string function(spelling_of(unary.op));
  const bool pythons = unary.op == UnaryOp::Abs || unary.op == UnaryOp::Round;
  return {fmt::format("{}({})", pythons ? function : word(function), print(operand)), kAtom};
}

ExpressionPrinter::Text ExpressionPrinter::binary(const Binary& binary) {
  auto& print = *this;
  const auto [lhs, rhs] =
      as_written(*binary.lhs, *binary.rhs, binary.op == BinaryOp::Divide ? Type::Float32 : Type::Bool);
  if (binary.op == BinaryOp::Min || binary.op == BinaryOp::Max) {
    const std::string left = print(lhs);
    return {fmt::format("{}({}, {})", spelling_of(binary.op), left, print(rhs)), kAtom};
  }
  const Power power = power_of(binary.op);
  std::string text = print(lhs, power == kExponent || power == kComparison ? power + 1 : power);
  text += fmt::format(" {} {}", spelling_of(binary.op), print(rhs, power == kExponent ? kSign : power + 1));
  return {std::move(text), power};
}

/// A run-time offset must not read as a constant one, nor as the named axis `K`.
std::string ExpressionPrinter::k_offset(const Expr& level) {
  if (starts_with_level(level)) return "+" + (*this)(level, kExponent);
  const auto* negation = std::get_if<Unary>(&level.node);
  const bool negated = negation && negation->op == UnaryOp::Negate;
  const Expr& magnitude = negated ? *negation->operand : level;
  if (!std::holds_alternative<Literal>(magnitude.node)) return (*this)(level);
  return (negated ? "-" : "+") + named_constant(magnitude, numpy_scalar(magnitude));
}

std::string ExpressionPrinter::access(const Access& access) {
  auto& print = *this;
  std::string indices, offsets;
  const auto append = [](std::string& list, const std::string& item) { list += list.empty() ? item : ", " + item; };
  for (const ExprRef& index : access.indices) append(indices, print(*index));
  if (access.absolute && access.level) {
    return fmt::format("{}.at(K={}{}{})", name(access.field),
                       std::holds_alternative<Level>(access.level->node) ? "+" : "", print(*access.level),
                       indices.empty() ? "" : ", ddim=[" + indices + "]");
  }
  if (access.offset == Offset{} && !access.level && indices.empty()) return name(access.field);
  const Axes axes = access.field < program_.fields.size() ? program_.fields[access.field].axes : kIJK;
  // An optimiser may move an access along an axis that its field lacks; all three offsets then show.
  const bool all = (!axes.i && access.offset.i != 0) || (!axes.j && access.offset.j != 0) ||
                   (!axes.k && (access.offset.k != 0 || access.level));
  if (all || axes.i) append(offsets, std::to_string(access.offset.i));
  if (all || axes.j) append(offsets, std::to_string(access.offset.j));
  if (all || axes.k) append(offsets, access.level ? k_offset(*access.level) : std::to_string(access.offset.k));
  return name(access.field) + (offsets.empty() ? ".A" : "[" + offsets + "]") +
         (indices.empty() ? "" : "[" + indices + "]");
}

std::string ExpressionPrinter::type(Type type) {
  if (type == Type::Bool) return "bool";
  preamble_.numpy = true;
  return fmt::format("np.{}", name_of(type));
}

std::string ExpressionPrinter::field_type(const Field& field) {
  std::string element = type(field.type);
  if (field.role == Role::Scalar) return element;
  std::string dims;
  for (const std::int64_t size : field.data_dims) dims += fmt::format("{}{}", dims.empty() ? "" : ", ", size);
  if (!dims.empty()) element = fmt::format("({}, ({}{}))", element, dims, field.data_dims.size() == 1 ? "," : "");
  if (field.axes == Axes{}) {
    return fmt::format("{}[{}]", dims.empty() ? *preamble_.additions.insert("Scalar").first : word("GlobalTable"),
                       element);
  }
  const bool plain = field.axes == kIJK && dims.empty() && field.role == Role::Field;
  return fmt::format("{}[{}{}]", word("Field"), plain ? "" : word(spelling_of(field.axes)) + ", ", element);
}

std::string ExpressionPrinter::word(std::string name) { return *preamble_.gtscript.insert(std::move(name)).first; }

std::string ExpressionPrinter::name(FieldId id) const {
  return id < program_.fields.size() ? program_.fields[id].name : fmt::format("field_{}", id);
}

}  // namespace plumbline::ir::printing
