#include "front/python/unparse.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

namespace plumbline::front {
namespace {

constexpr int kAtomPower = 13;
constexpr std::size_t kLineWidth = 110;

int binding_power(const Node& node) {
  switch (node.kind) {
    case Kind::Conditional: return 0;
    case Kind::Chain: return kComparisonPower;
    case Kind::Binary: return power_of(node.text);
    case Kind::Unary: return node.text == "not" ? kNotPower : kSignPower;
    case Kind::Number: return node.text.starts_with('-') ? kSignPower : kAtomPower;
    default: return kAtomPower;
  }
}

std::string as_operand(const Node& node, int least_power) {
  return binding_power(node) < least_power ? "(" + unparse(node) + ")" : unparse(node);
}

std::string listed(std::span<const Node> nodes, std::string_view separator = ", ", int least_power = 0) {
  std::vector<std::string> texts;
  for (const Node& node : nodes) texts.push_back(as_operand(node, least_power));
  return fmt::format("{}", fmt::join(texts, separator));
}

/// A tuple needs no parentheses in a statement or a subscript.
std::string bare(const Node& node) {
  if (node.kind != Kind::Tuple || node.text == "[" || node.parts.empty()) return unparse(node);
  return listed(node.parts) + (node.parts.size() == 1 ? "," : "");
}

std::string unparse_binary(const Node& node) {
  const int power = power_of(node.text);
  const int left = power == kExponentPower || power == kComparisonPower ? power + 1 : power;
  return fmt::format("{} {} {}", as_operand(node[0], left), node.text,
                     as_operand(node[1], power == kExponentPower ? kSignPower : power + 1));
}

std::string unparse_body(const std::vector<Statement>& body, const std::string& margin);

std::string unparse_statement(const Statement& statement, const std::string& margin) {
  const std::vector<Node>& parts = statement.parts;
  switch (statement.form) {
    case Form::Assign: return bare(parts[0]) + " = " + bare(parts[1]) + "\n";
    case Form::Declare:
      return fmt::format("{}: {}{}\n", bare(parts[0]), unparse(parts[1]),
                         parts.size() > 2 ? " = " + bare(parts[2]) : "");
    case Form::Return: return "return " + bare(parts[0]) + "\n";
    case Form::Expression: return unparse(parts[0]) + "\n";
    case Form::If:
      return fmt::format(
          "if {}:\n{}{}", unparse(parts[0]), unparse_body(statement.body, margin + "    "),
          statement.otherwise.empty() ? "" : margin + "else:\n" + unparse_body(statement.otherwise, margin + "    "));
    default: return "pass\n";
  }
}

std::string unparse_body(const std::vector<Statement>& body, const std::string& margin) {
  std::string text;
  for (const Statement& statement : body) text += margin + unparse_statement(statement, margin);
  return body.empty() ? margin + "pass\n" : text;
}

}  // namespace

std::string unparse(const Node& node) {
  switch (node.kind) {
    case Kind::String: return node.text.find('"') == std::string::npos ? '"' + node.text + '"' : " + node.text + ";
    case Kind::Ellipsis: return "...";
    case Kind::Attribute: return as_operand(node[0], kAtomPower) + "." + node.text;
    case Kind::Subscript: return as_operand(node[0], kAtomPower) + "[" + bare(node[1]) + "]";
    case Kind::Call: return as_operand(node[0], kAtomPower) + "(" + listed(std::span(node.parts).subspan(1)) + ")";
    case Kind::Keyword: return node.text + "=" + unparse(node[0]);
    case Kind::Starred: return node.text + as_operand(node[0], kAtomPower);
    case Kind::Tuple:
      return node.text == "[" ? "[" + listed(node.parts) + "]" : node.parts.empty() ? "()" : "(" + bare(node) + ")";
    case Kind::Dict: return "{" + listed(node.parts) + "}";
    case Kind::Slice: return listed(node.parts, node.parts.back().kind == Kind::Tuple ? ": " : ":");
    case Kind::Unary:
      return node.text == "not" ? "not " + as_operand(node[0], kNotPower) : node.text + as_operand(node[0], kSignPower);
    case Kind::Binary: return unparse_binary(node);
    case Kind::Chain: return listed(node.parts, " ", kComparisonPower + 1);
    case Kind::Conditional:
      return fmt::format("{} if {} else {}", as_operand(node[0], 1), as_operand(node[1], 1), unparse(node[2]));
    case Kind::Opaque: return "None";
    case Kind::Name:
    case Kind::Number:
    case Kind::Absent: break;
  }
  return node.text;
}

std::string unparse(const Function& function) {
  std::vector<std::string> parameters;
  for (const Parameter& parameter : function.parameters) {
    if (parameters.size() == function.positional) parameters.emplace_back("*");
    parameters.push_back(parameter.name.text + (parameter.annotation ? ": " + unparse(*parameter.annotation) : "") +
                         (parameter.fallback ? " = " + unparse(*parameter.fallback) : ""));
  }
  std::string list = fmt::format("{}", fmt::join(parameters, ", "));
  if (list.size() + function.name.text.size() > kLineWidth)
    list = fmt::format("\n    {},\n", fmt::join(parameters, ",\n    "));
  return fmt::format("def {}({}){}:\n{}", function.name.text, list,
                     function.result ? " -> " + unparse(*function.result) : "", unparse_body(function.body, "    "));
}

}  // namespace plumbline::front
