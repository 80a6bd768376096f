#include "codegen/emit/expression.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>
#include <map>

#include "ir/spelling.h"
#include "support/overloaded.h"

namespace plumbline::codegen {
namespace {

using ir::BinaryOp;
using ir::UnaryOp;

/// The body of each helper, a template over `T`. `pick` evaluates both arms, which keeps loads out of branches.
const std::map<std::string, std::string_view>& helper_bodies() {
  static const std::map<std::string, std::string_view> bodies{
      {"pick", "T pick(bool first, T a, T b) { return first ? a : b; }"},
      // GCC 12 vectorises no loop that selects between bools.
      {"pick_bool", "bool pick_bool(T first, bool a, bool b) { return (first & a) | (!first & b); }"},
      {"lesser", "T lesser(T a, T b) { return a < b ? a : b; }"},
      {"greater", "T greater(T a, T b) { return a > b ? a : b; }"},
      {"magnitude", "T magnitude(T a) { return a < 0 ? T(-a) : a; }"},
      {"is_nan", "bool is_nan(T a) { return a != a; }"},
      {"integer_modulo", R"(T integer_modulo(T a, T b) {
  const T rest = a % (b == 0 || b == -1 ? T(1) : b);
  return rest != 0 && (rest < 0) != (b < 0) ? T(rest + b) : rest;
})"},
      {"float_modulo", R"(T float_modulo(T a, T b) {
  const T rest = T(fmod(double(a), double(b)));
  return rest == 0 ? T(copysign(0.0, double(b))) : (rest < 0) != (b < 0) ? rest + b : rest;
})"},
      // GCC vectorises `pow(x, 0.5)` as a square root, which differs at -0.0 and -inf. There the sign has no say.
      {"float_power", R"(T float_power(T a, T b) {
  const T base = (b == T(0.5)) & (a <= 0) & (a + a == a) ? T(0) - a : a;
  return sizeof(T) == 4 ? T(powf(float(base), float(b))) : T(pow(double(base), double(b)));
})"},
      {"integer_power", R"(T integer_power(T a, T b) {
  unsigned long long result = 1, base = a;
  for (; b > 0; b /= 2, base *= base) result *= b % 2 ? base : 1;
  return T(result);
})"},
  };
  return bodies;
}

/// Compilers differ on subnormal literals and have none for inf and NaN, so those go by their bits.
template <class Float, class Bits>
std::string float_literal(Float value, std::string_view type, std::string_view suffix) {
  if (value != 0 && !std::isnormal(value)) return fmt::format("{}_from_bits({:#x}U)", type, std::bit_cast<Bits>(value));
  std::string digits = fmt::format("{}", value);
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  return std::signbit(value) ? fmt::format("({}{})", digits, suffix) : fmt::format("{}{}", digits, suffix);
}

std::string float_literal(double value, Type type) {
  if (type == Type::Float32) return float_literal<float, std::uint32_t>(static_cast<float>(value), "float", "f");
  return float_literal<double, std::uint64_t>(value, "double", "");
}

std::string converted(Type type, const std::string& operand) {
  return type == Type::Bool ? fmt::format("({} != 0)", operand) : fmt::format("{}({})", value_type(type), operand);
}

std::string literal(const ir::Literal& node, Type type) {
  if (is_float(type)) return float_literal(std::get<double>(node.value), type);
  const std::int64_t value = std::get<std::int64_t>(node.value);
  if (type == Type::Bool) return value != 0 ? "true" : "false";
  if (value == std::numeric_limits<std::int64_t>::min()) return fmt::format("({}LL - 1)", value + 1);
  if (type != Type::Int64) return converted(type, std::to_string(value));
  return value < 0 ? fmt::format("({}LL)", value) : fmt::format("{}LL", value);
}

/// C++ widens small integers for arithmetic, and the language does not.
std::string narrowed(Type type, const std::string& operation) {
  return type < Type::Int32 ? converted(type, operation) : fmt::format("({})", operation);
}

std::string c_name(UnaryOp op) {
  static const std::map<UnaryOp, std::string> renamed{
      {UnaryOp::Abs, "fabs"}, {UnaryOp::Round, "rint"}, {UnaryOp::RoundAway, "round"}, {UnaryOp::Gamma, "tgamma"}};
  const auto found = renamed.find(op);
  return found == renamed.end() ? std::string(ir::spelling_of(op)) : found->second;
}

}  // namespace

std::string_view value_type(Type type) {
  constexpr std::string_view kNames[] = {"bool", "i8", "i16", "i32", "i64", "float", "double"};
  return kNames[static_cast<std::size_t>(type)];
}

std::string_view memory_type(Type type) { return value_type(type == Type::Bool ? Type::Int8 : type); }

std::string ExpressionWriter::helper(const std::string& name) {
  if (name == "float_modulo") math_.insert({{"fmod", 2}, {"copysign", 2}});
  if (name == "float_power") math_.insert({"pow", 2});
  return *helpers_.insert(name).first;
}

std::string ExpressionWriter::math(const std::string& name, Type type, int arity) {
  math_.insert({name, arity});
  return type == Type::Float32 ? name + "f" : name;
}

std::string ExpressionWriter::helper_definitions(std::string_view qualifiers) const {
  std::string text = "using i8 = signed char;\nusing i16 = short;\nusing i32 = int;\nusing i64 = long long;\n";
  for (const std::string& name : helpers_) {
    text += fmt::format("template <class T>\n{} {}\n", qualifiers, helper_bodies().at(name));
  }
  return text;
}

std::string ExpressionWriter::cast(const ir::Cast& node, Type to) {
  const std::string operand = text(*node.operand);
  if (node.operand->type == Type::Float64 && to == Type::Float32) return fmt::format("to_float32({})", operand);
  if (!is_float(node.operand->type) || !is_integer(to)) return converted(to, operand);
  return fmt::format("truncated({}, {})", value_type(to), operand);
}

std::string ExpressionWriter::unary(const ir::Unary& node) {
  const Type type = node.operand->type;
  const std::string a = text(*node.operand);
  if (node.op == UnaryOp::Not) return fmt::format("(!{})", a);
  if (node.op == UnaryOp::Negate) return narrowed(type, "-" + a);
  if (!is_float(type)) return node.op == UnaryOp::Abs ? fmt::format("{}({})", helper("magnitude"), a) : a;
  if (node.op == UnaryOp::IsNan) return fmt::format("{}({})", helper("is_nan"), a);
  if (node.op == UnaryOp::IsInf || node.op == UnaryOp::IsFinite) {
    return fmt::format("({}({}) {} {})", math("fabs", type), a, node.op == UnaryOp::IsInf ? "==" : "<",
                       float_literal(std::numeric_limits<double>::infinity(), type));
  }
  return fmt::format("{}({})", math(c_name(node.op), type), a);
}

std::string ExpressionWriter::binary(const ir::Binary& node) {
  const Type type = node.lhs->type;
  const bool floats = is_float(type);
  const std::string a = text(*node.lhs), b = text(*node.rhs);
  const auto call = [&](const std::string& function) { return fmt::format("{}({}, {})", function, a, b); };

  if (node.op == BinaryOp::Modulo) return call(helper(floats ? "float_modulo" : "integer_modulo"));
  if (node.op == BinaryOp::Power) return call(helper(floats ? "float_power" : "integer_power"));
  if (node.op == BinaryOp::Min) return call(helper("lesser"));
  if (node.op == BinaryOp::Max) return call(helper("greater"));
  if (node.op == BinaryOp::And) return fmt::format("bool({} & {})", a, b);
  if (node.op == BinaryOp::Or) return fmt::format("bool({} | {})", a, b);
  const std::string operation = fmt::format("{} {} {}", a, ir::spelling_of(node.op), b);
  return ir::is_comparison(node.op) ? fmt::format("({})", operation) : narrowed(type, operation);
}

std::string ExpressionWriter::text(const ir::Expr& expr) {
  return ir::visit_gtscript(Overloaded{
                                [&](const ir::Literal& node) { return literal(node, expr.type); },
                                [&](const ir::Read& node) {
                                  const std::string element = element_(node.access);
                                  return expr.type == Type::Bool ? converted(Type::Bool, element) : element;
                                },
                                [&](const ir::Level&) { return converted(expr.type, "k"); },
                                [&](const ir::Cast& node) { return cast(node, expr.type); },
                                [&](const ir::Unary& node) { return unary(node); },
                                [&](const ir::Binary& node) { return binary(node); },
                                [&](const ir::Select& node) {
                                  return fmt::format("{}({}, {}, {})",
                                                     helper(expr.type == Type::Bool ? "pick_bool" : "pick"),
                                                     text(*node.condition), text(*node.if_true), text(*node.if_false));
                                },
                            },
                            expr.node);
}

}  // namespace plumbline::codegen
