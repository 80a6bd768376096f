// Puts an operand or a literal in the place of an expression, and plain sections in the place of others.
#include <algorithm>

#include "fuzz/fortran/shrink/edits.h"

namespace plumbline::fuzz::fortran {
namespace {

constexpr int kComparisonLevel = 4, kSumLevel = 5, kPowerLevel = 7, kNoOperator = 8;

/// Higher for those that bind more tightly.
int level_of(const std::string& word) {
  static const std::map<std::string, int> kLevels{
      {".eqv.", 0}, {".neqv.", 0}, {".or.", 1}, {".and.", 2}, {".not.", 3}, {"==", 4},   {"/=", 4},   {"<", 4},
      {"<=", 4},    {">", 4},      {">=", 4},   {".eq.", 4},  {".ne.", 4},  {".lt.", 4}, {".le.", 4}, {".gt.", 4},
      {".ge.", 4},  {"+", 5},      {"-", 5},    {"*", 6},     {"/", 6},     {"**", 7}};
  const auto found = kLevels.find(word);
  return found == kLevels.end() ? kNoOperator : found->second;
}

/// The operator that is applied last, or the end of `span`.
std::size_t outermost_operator(const Tokens& tokens, Span span) {
  std::size_t found = span.end;
  int loosest = kNoOperator;
  for (std::size_t at = span.begin; at < span.end; ++at) {
    const int level = level_of(tokens[at]);
    if (level < loosest || (level == loosest && level < kPowerLevel)) loosest = level, found = at;
    if (tokens[at] == "(" || tokens[at] == "[") at = tokens.closer_of(at);
  }
  return found;
}

class ExpressionCutter {
 public:
  ExpressionCutter(const Outline& outline, std::size_t line, Edits& edits)
      : outline_(outline), line_(line), tokens_(outline[line].tokens), edits_(edits) {}

  void cut_statement() {
    const Line& line = outline_[line_];
    if (line.head == "do") return cut_loop_control();
    if (const std::optional<std::size_t> equals = line.equals()) {
      cut({*equals + 1, tokens_.size()});
      if (!outline_.is_statement_function(line_)) cut_lists({line.action, *equals});
      return cut_lists({0, line.action});
    }
    if (line.head != "case") cut_lists(tokens_.all());
  }

  void cut(Span span) {
    if (span.empty()) return;
    if (const std::string literal = literal_for(span); !is_literal(span)) put(span, literal);
    const std::size_t op = outermost_operator(tokens_, span);
    if (op == span.end) return cut_primary(span);
    const Span operands[] = {{span.begin, op}, {op + 1, span.end}};
    for (const Span operand : operands) {
      if (!operand.empty() && level_of(tokens_[op]) != kComparisonLevel) put(span, tokens_.text_of(operand));
    }
    for (const Span operand : operands) cut(operand);
  }

 private:
  void put(Span span, const std::string& text) { edits_.push_back({{{line_, tokens_.replaced(span, text)}}}); }

  [[nodiscard]] bool is_literal(Span span) const { return span.size() == 1 && !tokens_.is_name(span.begin); }

  /// A guess from the first operands, which the reader checks.
  [[nodiscard]] std::string literal_for(Span span) const {
    if (const std::size_t op = outermost_operator(tokens_, span); op < span.end && level_of(tokens_[op]) < kSumLevel)
      return ".true.";
    for (std::size_t at = span.begin; at < span.end; ++at) {
      const std::string& word = tokens_[at];
      const Entity* entity = outline_.entity_at(line_, at);
      if (word == "any" || word == "all" || (entity && outline_.type_of(*entity) == "logical")) return ".true.";
      for (const char* integer : {"int", "nint", "floor", "ceiling", "size", "lbound", "ubound", "count"}) {
        if (word == integer && at == span.begin) return "1";
      }
      if (tokens_.is_number(at) && word.find('.') != std::string::npos)
        return word.find_first_of("_d") == std::string::npos ? "1.0" : "1.0d0";
      if (entity && outline_.type_of(*entity) == "real")
        return outline_[entity->line].tokens[1] == "(" ? "1.0d0" : "1.0";
      if (entity && tokens_[at + 1] == "(") at = tokens_.closer_of(at + 1);
    }
    return "1";
  }

  void cut_primary(Span span) {
    const std::size_t opener = tokens_.find(span, "(");
    const Entity* entity = outline_.entity_at(line_, opener - 1);
    if (opener < span.end && (!entity || entity->dimensions.empty())) {
      for (const Span item : tokens_.split(tokens_.inside(opener), ",")) {
        if (tokens_.find(item, ":") == item.end) put(span, tokens_.text_of(without_keyword(item)));
      }
    }
    cut_lists(span);
  }

  [[nodiscard]] Span without_keyword(Span item) const {
    const bool has_keyword = tokens_[item.begin + 1] == "=" || tokens_[item.begin + 1] == "=>";
    return {item.begin + (has_keyword ? 2 : 0), item.end};
  }

  /// The subscripts, arguments and conditions in each pair of brackets.
  void cut_lists(Span span) {
    for (std::size_t at = span.begin; (at = tokens_.find({at, span.end}, "(")) < span.end;
         at = tokens_.closer_of(at) + 1) {
      const std::vector<Span> items = tokens_.split(tokens_.inside(at), ",");
      const Entity* entity = outline_.entity_at(line_, at - 1);
      const bool has_arguments = !entity && outline_.procedure_named(tokens_[at - 1]) == kNowhere;
      for (std::size_t n = items.size(); n-- > 0;) {
        const bool is_named = tokens_[items[n].begin + 1] == "=";
        if (n > 0 && (is_named || (has_arguments && n + 1 == items.size())))
          edits_.push_back({{{line_, tokens_.without(items, n)}}});
        const std::vector<Span> parts = tokens_.split(without_keyword(items[n]), ":");
        if (parts.size() == 1 && tokens_[parts[0].begin] != "wp") cut(parts[0]);
      }
      if (!items.empty() && std::ranges::all_of(items, [&](Span item) { return tokens_.text_of(item) == ":"; }))
        put({at, tokens_.closer_of(at) + 1}, "");
    }
  }

  void cut_loop_control() {
    const std::vector<Span> parts = tokens_.split({tokens_.find(tokens_.all(), "=") + 1, tokens_.size()}, ",");
    if (parts.size() == 3) edits_.push_back({{{line_, tokens_.without(parts, 2)}}});
    if (parts.size() == 3)
      put({parts[0].begin, parts[2].end}, tokens_.text_of(parts[1]) + ", " + tokens_.text_of(parts[0]));
    if (parts.size() > 1 && !is_literal(parts[1])) put(parts[1], "2");
    for (const Span part : parts) cut(part);
  }

  const Outline& outline_;
  std::size_t line_;
  const Tokens& tokens_;
  Edits& edits_;
};

/// The triplets and vector subscripts of a line that lie in no other, from the last to the first.
std::vector<Span> sections_in(const Outline& outline, std::size_t line) {
  const Tokens& tokens = outline[line].tokens;
  std::vector<Span> sections;
  for (std::size_t at = 0; outline[line].is_executable() && outline[line].head != "case" && at < tokens.size(); ++at) {
    if (tokens[at] != "(" ||
        std::ranges::any_of(sections, [&](Span outer) { return outer.begin <= at && at < outer.end; }))
      continue;
    const Entity* indexed = outline.entity_at(line, at - 1);
    for (const Span item : tokens.split(tokens.inside(at), ",")) {
      const Entity* first = outline.entity_at(line, item.begin);
      const bool is_vector =
          tokens[item.begin] == "[" || (first && !first->dimensions.empty() && tokens[item.begin + 1] != "(");
      if (tokens.find(item, ":") < item.end || (is_vector && indexed && !indexed->dimensions.empty()))
        sections.push_back(item);
    }
  }
  std::ranges::sort(sections, std::greater{}, &Span::begin);
  return sections;
}

/// All in a statement or a construct at once, so that they still conform.
Edit with_sections(const Outline& outline, std::size_t first, const std::string& plain) {
  Edit edit;
  for (std::size_t at = first; at <= outline[first].last; ++at) {
    Tokens tokens = outline[at].tokens;
    for (const Span section : sections_in(outline, at)) tokens = Tokens(tokens.replaced(section, plain));
    if (tokens.text() != outline[at].tokens.text()) edit.lines[at] = tokens.text();
  }
  return edit;
}

bool is_plain_section(const Tokens& tokens, Span section) {
  return tokens.text_of(section) == ":" ||
         (section.size() == 3 && tokens[section.begin] == "1" && tokens.is_number(section.end - 1));
}

/// One of the small numbers is likely to be its value.
void add_answers_to_inquiries(const Line& line, std::size_t at, Edits& edits) {
  const Tokens& tokens = line.tokens;
  for (std::size_t token = 0; line.is_executable() && token < tokens.size(); ++token) {
    const std::string& name = tokens[token];
    if (tokens[token + 1] != "(" || (name != "size" && name != "lbound" && name != "ubound")) continue;
    for (const int value : name == "lbound" ? std::vector{1, 0, 2} : std::vector{3, 4, 5, 6, 7}) {
      edits.push_back({{{at, tokens.replaced({token, tokens.closer_of(token + 1) + 1}, std::to_string(value))}}});
    }
  }
}

}  // namespace

Edits expression_cuts(const Manuscript& manuscript) {
  const Outline& outline = manuscript.outline;
  Edits edits;
  for (std::size_t at = 0; at < outline.size(); ++at) {
    if (outline[at].is_executable() && outline[at].head != "directive")
      ExpressionCutter(outline, at, edits).cut_statement();
  }
  for (const Entity& entity : outline.entities()) {
    const Tokens& tokens = outline[entity.line].tokens;
    if (entity.name != "wp" && !tokens.mentions(entity.span, "kind"))
      ExpressionCutter(outline, entity.line, edits).cut({tokens.find(entity.span, "=") + 1, entity.span.end});
  }
  return edits;
}

Edits section_cuts(const Manuscript& manuscript) {
  constexpr int kLongestTried = 7;
  const Outline& outline = manuscript.outline;
  Edits edits;
  for (std::size_t at = 0; at < outline.size(); ++at) {
    const Tokens& tokens = outline[at].tokens;
    add_answers_to_inquiries(outline[at], at, edits);
    std::vector<Span> sections = sections_in(outline, at);
    std::erase_if(sections, [&](Span section) { return is_plain_section(tokens, section); });
    if (sections.empty() && outline[at].head != "where") continue;
    if (Edit whole = with_sections(outline, at, ":"); !sections.empty()) edits.push_back(std::move(whole));
    if (Edit pairs = with_sections(outline, at, "1:2"); !pairs.lines.empty()) edits.push_back(std::move(pairs));
    for (const Span section : sections) {
      edits.push_back({{{at, tokens.replaced(section, ":")}}});
      // Only the one of the right length has a meaning.
      const bool is_triplet = tokens.split(section, ":").size() == 2;
      for (int length = 2; !is_triplet && length <= kLongestTried; ++length) {
        edits.push_back({{{at, tokens.replaced(section, "1:" + std::to_string(length))}}});
      }
    }
  }
  return edits;
}

}  // namespace plumbline::fuzz::fortran
