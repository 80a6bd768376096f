#include "fuzz/fortran/outline.h"

#include <algorithm>
#include <sstream>

namespace plumbline::fuzz::fortran {
namespace {

using Part = Line::Part;

bool is_among(const std::string& word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

/// Joins continued lines, splits at semicolons, and drops comments but for directives.
std::vector<std::string> statements_in(std::string_view text) {
  std::vector<std::string> statements{""};
  char quote = 0;
  std::istringstream lines{std::string(text)};
  for (std::string whole; std::getline(lines, whole);) {
    std::string_view line = trimmed(whole);
    if (line.starts_with("!$") && statements.back().empty()) statements.emplace(statements.end() - 1, line);
    if (line.empty() || line.starts_with('!')) continue;
    line.starts_with('&') ? line.remove_prefix(1) : statements.back().push_back(' ');
    for (const char c : line) {
      if (quote == 0 && c == '!') break;
      if (c == quote || (quote == 0 && (c == '\'' || c == '"'))) quote = c == quote ? '\0' : c;
      quote == 0 && c == ';' ? void(statements.emplace_back()) : statements.back().push_back(c);
    }
    statements.back() = trimmed(statements.back());
    statements.back().ends_with('&') ? statements.back().pop_back() : void(statements.emplace_back());
  }
  for (std::string& statement : statements) statement = trimmed(statement);
  std::erase(statements, "");
  return statements;
}

/// The `=` after the variable that starts at `at`.
std::optional<std::size_t> equals_after(const Tokens& tokens, std::size_t at) {
  while (tokens.is_name(at)) {
    for (++at; tokens[at] == "(";) at = tokens.closer_of(at) + 1;
    if (tokens[at] != "%") return tokens[at] == "=" ? std::optional(at) : std::nullopt;
    ++at;
  }
  return std::nullopt;
}

bool starts_procedure(const Tokens& tokens, const char* keyword) {
  const std::size_t at = tokens.find(tokens.all(), keyword);
  return tokens.is_name(at + 1) && tokens.find({0, at}, ":") == at;
}

std::pair<std::string, Part> kind_of(const Tokens& tokens, std::size_t start) {
  const std::string &first = tokens[start], &second = tokens[start + 1];
  if (first == "!") return {"directive", Part::Simple};
  if (equals_after(tokens, start)) return {"=", Part::Simple};
  if (first.starts_with("end") && first != "endfile") return {"end", Part::Last};
  if (first == "elsewhere" || (first == "else" && second == "where")) return {"elsewhere", Part::Middle};
  if (is_among(first, {"else", "elseif", "case", "contains"}))
    return {first == "elseif" ? "else" : first, Part::Middle};
  if (is_among(first, {"if", "where", "forall"})) {
    const std::size_t after = tokens.closer_of(start + 1) + 1;
    const bool is_block = after == tokens.size() || (tokens[after] == "then" && after + 1 == tokens.size());
    return {first, is_block ? Part::First : Part::Simple};
  }
  if (first == "do") return {second == "while" ? "while" : "do", Part::First};
  if (first == "selectcase") return {"select", Part::First};
  if (is_among(first, {"select", "associate", "block", "interface", "abstract", "program"}))
    return {first, Part::First};
  for (const char* keyword : {"subroutine", "function"}) {
    if (starts_procedure(tokens, keyword)) return {keyword, Part::First};
  }
  if ((first == "module" && second != "procedure") || (first == "type" && second != "(")) return {first, Part::First};
  const bool declares = is_among(first, {"real", "integer", "logical", "character", "double", "type", "class"});
  return {declares ? "declaration" : first, Part::Simple};
}

Line line_of(std::string statement) {
  Line line{Tokens(std::move(statement))};
  const Tokens& tokens = line.tokens;
  if (tokens.is_number(0)) line.start = 1;
  if (tokens.is_name(line.start) && tokens[line.start + 1] == ":" && tokens.is_name(line.start + 2)) line.start += 2;
  std::tie(line.head, line.part) = kind_of(tokens, line.start);
  const bool guards = line.part == Part::Simple && is_among(line.head, {"if", "where", "forall"});
  line.action = guards ? tokens.closer_of(line.start + 1) + 1 : line.start;
  return line;
}

bool ends_labelled_loop(const Line& line, const Line& loop) {
  return loop.head == "do" && line.tokens.is_number(0) && loop.tokens[loop.start + 1] == line.tokens[0];
}

}  // namespace

bool Line::is_executable() const {
  return is_among(head, {"=",        "if",       "else",       "where", "elsewhere", "forall", "do",    "while",
                         "select",   "case",     "associate",  "block", "call",      "exit",   "cycle", "return",
                         "continue", "allocate", "deallocate", "print", "write",     "stop",   "error", "directive"});
}

std::optional<std::size_t> Line::equals() const {
  return part == Part::Simple && is_executable() ? equals_after(tokens, action) : std::nullopt;
}

Outline::Outline(std::string_view text) {
  std::vector<std::size_t> open;
  for (std::string& statement : statements_in(text)) add(std::move(statement), open);
  for (const std::size_t unclosed : open) lines_[unclosed].last = size() - 1;
}

void Outline::add(std::string statement, std::vector<std::size_t>& open) {
  const std::size_t at = size();
  Line& line = lines_.emplace_back(line_of(std::move(statement)));
  line.last = at;
  if (!open.empty()) line.parent = open.back();
  const auto closes_loop = [&] { return !open.empty() && ends_labelled_loop(line, lines_[open.back()]); };
  if (closes_loop()) line.part = Part::Last;
  if (line.part == Part::Last && !open.empty()) {
    do {
      lines_[open.back()].last = at;
      open.pop_back();
    } while (closes_loop());
  }
  if (line.part == Part::First) open.push_back(at);
  if (line.head == "declaration") add_entities(at);
}

std::vector<Span> Outline::list_of(std::size_t line) const {
  const Tokens& tokens = lines_[line].tokens;
  std::size_t begin = tokens.find(tokens.all(), ":") + 2;
  if (begin > tokens.size())
    begin = tokens[1] == "(" ? tokens.closer_of(1) + 1 : tokens[1] == "*" ? 3 : tokens[0] == "double" ? 2 : 1;
  return tokens.split({begin, tokens.size()}, ",");
}

void Outline::add_entities(std::size_t line) {
  const Tokens& tokens = lines_[line].tokens;
  const std::size_t attribute = tokens.find(tokens.all(), "dimension");
  const Span shared = attribute < tokens.size() ? tokens.inside(attribute + 1) : Span{};
  for (const Span span : list_of(line)) {
    entities_by_name_.emplace(tokens[span.begin], entities_.size());
    entities_.push_back(
        {tokens[span.begin], line, span, tokens[span.begin + 1] == "(" ? tokens.inside(span.begin + 1) : shared});
  }
}

const Entity* Outline::entity_at(std::size_t line, std::size_t token) const {
  const Tokens& tokens = lines_[line].tokens;
  const bool is_component = tokens[token - 1] == "%";
  const Entity* innermost = nullptr;
  for (auto [named, end] = entities_by_name_.equal_range(tokens[token]); named != end; ++named) {
    const Entity& entity = entities_[named->second];
    const std::size_t owner = lines_[entity.line].parent;
    if (owner == kNowhere) continue;
    const bool is_seen = is_component ? lines_[owner].head == "type" : owner <= line && line <= lines_[owner].last;
    if (is_seen) innermost = &entity;
  }
  return innermost;
}

bool Outline::has_attribute(const Entity& entity, std::string_view attribute) const {
  return lines_[entity.line].tokens.mentions({0, list_of(entity.line).front().begin}, attribute);
}

std::size_t Outline::procedure_named(std::string_view name) const {
  const auto found = std::ranges::find_if(
      lines_, [&](const Line& line) { return line.is_procedure() && line.tokens[line.name_at()] == name; });
  return found == lines_.end() ? kNowhere : found - lines_.begin();
}

std::size_t Outline::procedure_of(std::size_t line) const {
  while (line != kNowhere && !lines_[line].is_procedure()) line = lines_[line].parent;
  return line;
}

bool Outline::is_statement_function(std::size_t line) const {
  if (lines_[line].head != "=" || lines_[line].tokens[1] != "(") return false;
  const Entity* entity = entity_at(line, 0);
  return entity && entity->dimensions.empty() && type_of(*entity) != "character";
}

std::string Outline::text() const {
  std::string text;
  for (const Line& line : lines_) {
    std::size_t depth = 0;
    for (std::size_t outer = line.parent; outer != kNowhere; outer = lines_[outer].parent) ++depth;
    if (depth > 0 && (line.part == Part::Middle || line.part == Part::Last)) --depth;
    const std::string indented = std::string(2 * std::min<std::size_t>(depth, 20), ' ') + line.tokens.text();
    text += line.head == "directive" ? indented + "\n" : folded(indented);
  }
  return text;
}

std::string folded(std::string_view line) {
  constexpr std::size_t kWidth = 110, kShortest = 60;
  std::string text;
  while (line.size() > kWidth) {
    const std::size_t blank = line.rfind(' ', kWidth);
    const std::size_t cut = blank != std::string_view::npos && blank > kShortest ? blank : kWidth;
    text.append(line.substr(0, cut)).append("&\n        &");
    line.remove_prefix(cut);
  }
  return text.append(line) + "\n";
}

}  // namespace plumbline::fuzz::fortran
