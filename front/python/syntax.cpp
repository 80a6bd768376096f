#include "front/python/syntax.h"

#include <algorithm>

#include "front/python/errors.h"
#include "ir/spelling.h"
#include "support/text.h"

namespace plumbline::front {

int power_of(std::string_view op) {
  constexpr std::pair<std::string_view, int> kPowers[] = {
      {"or", 1}, {"and", 2}, {"<", 4},   {"<=", 4}, {">", 4},   {">=", 4}, {"==", 4}, {"!=", 4},
      {"in", 4}, {"is", 4},  {"not", 4}, {"|", 5},  {"^", 6},   {"&", 7},  {"<<", 8}, {">>", 8},
      {"+", 9},  {"-", 9},   {"*", 10},  {"/", 10}, {"//", 10}, {"%", 10}, {"@", 10}, {"**", 12}};
  for (const auto& [spelling, power] : kPowers) {
    if (spelling == op) return power;
  }
  return 0;
}

std::string dotted_name(const Node& node) {
  if (node.kind == Kind::Name) return node.text;
  if (node.kind != Kind::Attribute) return "";
  std::string owner = dotted_name(node[0]);
  return owner.empty() ? owner : std::move(owner) + "." + node.text;
}

std::vector<const Node*> members_of(const Node& node) {
  if (node.kind != Kind::Tuple) return {&node};
  std::vector<const Node*> members;
  for (const Node& part : node.parts) members.push_back(&part);
  return members;
}

std::vector<const Node*> bind_arguments(const Node& call, const std::vector<std::string_view>& names) {
  std::vector<const Node*> bound(names.size());
  for (std::size_t n = 1; n < call.parts.size(); ++n) {
    const Node& argument = call[n];
    const bool named = argument.kind == Kind::Keyword;
    const std::size_t slot = named ? std::find(names.begin(), names.end(), argument.text) - names.begin() : n - 1;
    if (slot < names.size() && !bound[slot]) {
      bound[slot] = named ? &argument[0] : &argument;
      continue;
    }
    std::string wanted;
    for (const std::string_view name : names) wanted += fmt::format("{}{}", wanted.empty() ? "" : ", ", name);
    illegal(argument.pos, "call-arguments",
            slot < names.size() ? fmt::format("`{}` is given twice", names[slot])
            : named             ? fmt::format("`{}` has no parameter `{}`", call[0].text, argument.text)
                                : fmt::format("`{}` is given too many arguments", call[0].text),
            fmt::format("call it as `{}({})`", call[0].text, wanted));
  }
  return bound;
}

bool Cursor::accept(std::string_view text) {
  if (peek() != text) return false;
  ++at_;
  return true;
}

void Cursor::expect(std::string_view text) {
  if (!accept(text)) unexpected(fmt::format("`{}`", text));
}

void Cursor::finish() const {
  if (!done()) unexpected("the end of the statement");
}

SourcePos Cursor::here() const {
  if (!done()) return line_.pos(at_);
  const SourcePos last = line_.pos(line_.tokens.size() - 1);
  return {last.source, last.line, last.column + last.length, 1};
}

void Cursor::unexpected(std::string_view wanted) const {
  illegal(here(), "syntax",
          fmt::format("expected {}, but {}", wanted, done() ? "the statement ends" : "found something else"),
          "a stencil must be valid Python; to go on over several lines, put the expression in parentheses");
}

/// A node for the tokens from `start` up to the current one.
Node Cursor::make(Kind kind, std::string_view text, std::size_t start, std::vector<Node> parts) const {
  Node node{kind, std::string(text), line_.pos(start), std::move(parts)};
  const Token& last = line_.tokens[at_ - 1];
  node.pos.length = last.line == node.pos.line ? last.column + static_cast<int>(last.text.size()) - node.pos.column
                                               : static_cast<int>(last.text.data() - line_.tokens[start].text.data());
  for (const Node& part : node.parts) node.height = std::max(node.height, part.height + 1);
  if (node.height > kMaxDepth) too_deep(line_.pos(at_ - 1));
  return node;
}

template <class... Parts>
Node Cursor::join(Kind kind, std::string_view text, std::size_t start, Parts... parts) const {
  std::vector<Node> all;
  all.reserve(sizeof...(parts));
  (all.push_back(std::move(parts)), ...);
  return make(kind, text, start, std::move(all));
}

Node Cursor::name() {
  if (done() || line_.tokens[at_].kind != Token::Kind::Name || ir::is_python_keyword(peek())) unexpected("a name");
  ++at_;
  return make(Kind::Name, line_.word(at_ - 1), at_ - 1);
}

Node Cursor::expressions() { return list_of(&Cursor::expression); }
Node Cursor::targets() { return list_of(&Cursor::primary); }

Node Cursor::list_of(Node (Cursor::*read)()) {
  const std::size_t start = at_;
  std::vector<Node> parts;
  parts.push_back((this->*read)());
  if (peek() != ",") return std::move(parts.front());
  while (accept(",") && !done() && peek() != "=" && peek() != "in") parts.push_back((this->*read)());
  return make(Kind::Tuple, "", start, std::move(parts));
}

Node Cursor::expression() {
  const std::size_t start = at_;
  if (peek() == "lambda") return skipped("a lambda", start, true);
  if (peek() == "yield" || peek() == "await") return skipped("a coroutine's operation", start, false);
  if (accept("*") || accept("**")) return join(Kind::Starred, line_.word(start), start, operation(1));
  Node value = operation(1);
  if (peek() == ":=") return skipped("an assignment with `:=`", start, true);
  if (!accept("if")) return value;
  const Descent descent(depth_, value.pos);
  Node condition = operation(1);
  expect("else");
  return join(Kind::Conditional, "", start, std::move(value), std::move(condition), expression());
}

Node Cursor::operation(int least_power) {
  const Descent descent(depth_, here());
  const std::size_t start = at_;
  Node left = prefixed(least_power);
  for (int power = power_of(peek()); power >= least_power; power = power_of(peek())) {
    if (power == kComparisonPower) {
      left = comparisons(std::move(left), start);
      continue;
    }
    const std::string_view op = line_.word(at_++);
    left = join(Kind::Binary, op, start, std::move(left), operation(power == kExponentPower ? kSignPower : power + 1));
  }
  return left;
}

Node Cursor::prefixed(int least_power) {
  const std::size_t start = at_;
  if (least_power <= kNotPower && accept("not")) return join(Kind::Unary, "not", start, operation(kNotPower));
  if (!accept("-") && !accept("+") && !accept("~")) return primary();
  Node operand = operation(kSignPower);
  if (line_.word(start) == "-" && operand.kind == Kind::Number && !operand.text.starts_with('-')) {
    return make(Kind::Number, "-" + operand.text, start);
  }
  return join(Kind::Unary, line_.word(start), start, std::move(operand));
}

std::string Cursor::accept_comparison() {
  if (accept("not")) return expect("in"), "not in";
  if (accept("is")) return accept("not") ? "is not" : "is";
  return std::string(line_.word(at_++));
}

Node Cursor::comparisons(Node first, std::size_t start) {
  std::vector<Node> parts;
  parts.push_back(std::move(first));
  while (power_of(peek()) == kComparisonPower) {
    const std::size_t op = at_;
    parts.push_back(make(Kind::Name, accept_comparison(), op));
    parts.push_back(operation(kComparisonPower + 1));
  }
  if (parts.size() > 3) return make(Kind::Chain, "", start, std::move(parts));
  return join(Kind::Binary, parts[1].text, start, std::move(parts[0]), std::move(parts[2]));
}

Node Cursor::primary() {
  const std::size_t start = at_;
  Node node = atom();
  while (peek() == "." || peek() == "(" || peek() == "[") {
    const std::size_t opening = at_;
    std::vector<Node> parts;
    if (accept(".")) {
      node = join(Kind::Attribute, name().text, start, std::move(node));
    } else if (accept("(")) {
      parts.push_back(std::move(node));
      items(")", parts);
      node = make(Kind::Call, "", start, std::move(parts));
    } else {
      expect("[");
      const bool tuple = items("]", parts);
      node = join(Kind::Subscript, "", start, std::move(node),
                  tuple ? make(Kind::Tuple, "", opening, std::move(parts)) : std::move(parts.front()));
    }
  }
  return node;
}

Node Cursor::atom() {
  const std::size_t start = at_;
  if (done()) unexpected("a value");
  const Token& token = line_.tokens[at_];
  if (token.kind == Token::Kind::String) return strings();
  if (token.text == "(" || token.text == "[" || token.text == "{") return display();
  if (accept("...")) return make(Kind::Ellipsis, "", start);
  if (accept("True") || accept("False") || accept("None")) return make(Kind::Name, token.text, start);
  if (token.kind == Token::Kind::Operator || ir::is_python_keyword(token.text)) unexpected("a value");
  ++at_;
  return make(token.kind == Token::Kind::Number ? Kind::Number : Kind::Name, token.text, start);
}

Node Cursor::strings() {
  const std::size_t start = at_;
  std::string text;
  bool plain = true;
  for (; !done() && line_.tokens[at_].kind == Token::Kind::String; ++at_) {
    const std::string_view token = peek();
    const std::size_t first = token.find_first_not_of(token.back()), last = token.find_last_not_of(token.back());
    plain = plain && token.front() == token.back() && token.find('\\') == std::string_view::npos;
    if (first != std::string_view::npos) text += token.substr(first, last + 1 - first);
  }
  return plain ? make(Kind::String, text, start) : make(Kind::Opaque, "a string with a prefix or an escape", start);
}

Node Cursor::display() {
  const std::size_t start = at_;
  const std::string_view opening = line_.word(at_++);
  std::vector<Node> parts;
  const bool tuple = items(opening == "(" ? ")" : opening == "[" ? "]" : "}", parts);
  if (!tuple && (opening == "(" || parts.front().kind == Kind::Opaque)) return std::move(parts.front());
  return make(opening == "{" ? Kind::Dict : Kind::Tuple, opening == "[" ? opening : "", start, std::move(parts));
}

/// Reads up to and including the closing bracket. Returns false for exactly one item without a comma.
bool Cursor::items(std::string_view closing, std::vector<Node>& parts) {
  while (!accept(closing)) {
    const std::size_t start = at_;
    parts.push_back(item());
    if (peek() == "for" || peek() == "async") parts.back() = skipped("a comprehension", start, false);
    if (accept(",")) continue;
    expect(closing);
    return line_.word(start - 1) == ",";
  }
  return true;
}

Node Cursor::item() {
  const std::size_t start = at_;
  if (peek(1) == "=") {
    const Node keyword = name();
    expect("=");
    return join(Kind::Keyword, keyword.text, start, expression());
  }
  std::vector<Node> parts;
  do {
    const bool absent = peek() == ":" || (!parts.empty() && (peek() == "," || peek() == "]"));
    parts.push_back(absent ? Node{Kind::Absent, "", here()} : expression());
  } while (accept(":"));
  return parts.size() == 1 ? std::move(parts.front()) : make(Kind::Slice, "", start, std::move(parts));
}

/// Passes over the rest of the brackets around `start`, or over the rest of its item.
Node Cursor::skipped(std::string_view what, std::size_t start, bool to_comma) {
  const int brackets = line_.tokens[start].brackets;
  for (bool in_parameters = false; !done() && line_.tokens[at_].brackets >= brackets; ++at_) {
    if (line_.tokens[at_].brackets > brackets) continue;
    in_parameters = peek() == "lambda" || (in_parameters && peek() != ":");
    if (to_comma && !in_parameters && peek() == ",") break;
  }
  return make(Kind::Opaque, what, start);
}

Node parse_expression(std::string origin, std::string_view text) {
  Line line{std::make_shared<const Source>(Source{std::move(origin), to_utf8(text)})};
  for (const LogicalLine& part : tokenize(line.source)) {
    line.tokens.insert(line.tokens.end(), part.tokens.begin(), part.tokens.end());
  }
  if (line.tokens.empty()) illegal({line.source}, "syntax", "the value is empty", "give a Python expression");
  Cursor cursor(line);
  Node node = cursor.expressions();
  cursor.finish();
  return node;
}

}  // namespace plumbline::front
