#include "front/python/outline.h"

#include <algorithm>
#include <span>
#include <utility>

#include "front/python/errors.h"

namespace plumbline::front {
namespace {

constexpr std::string_view kClauses[] = {"if",  "elif",  "else", "while",  "for",    "with",
                                         "def", "class", "try",  "except", "finally"};

/// Python wants lines to compare alike whether a tab is eight columns or one.
struct Indentation {
  std::size_t columns = 0, characters = 0;
  bool operator==(const Indentation&) const = default;
};

Indentation measure(std::string_view spaces) {
  Indentation indentation{0, spaces.size()};
  for (const char c : spaces) indentation.columns += c == '\t' ? 8 - indentation.columns % 8 : 1;
  return indentation;
}

std::size_t colon_of_clause(std::span<const Token> tokens) {
  int lambdas = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].brackets > 0) continue;
    if (tokens[at].text == "lambda") ++lambdas;
    if (tokens[at].text == ":" && lambdas-- == 0) return at;
  }
  return tokens.size();
}

class Outliner {
 public:
  explicit Outliner(const std::shared_ptr<const Source>& source) : source_(source) {
    levels_.push_back({{}, &lines_.emplace_back(Line{source})});
  }

  std::deque<Line> run() {
    for (const LogicalLine& line : tokenize(source_)) {
      indent(measure(line.indentation), position_of(line.tokens.front(), source_));
      add_logical_line(line.tokens);
    }
    if (waiting_) missing_body();
    for (auto line = lines_.rbegin(); line != lines_.rend(); ++line) {
      line->last = line->body.empty() ? line->order : line->body.back()->last;
    }
    return std::move(lines_);
  }

 private:
  struct Level {
    Indentation indentation;
    Line* parent = nullptr;
  };

  [[noreturn]] void missing_body() const {
    illegal(waiting_->pos(), "syntax", fmt::format("this `{}` has no indented body", waiting_->word(0)),
            "indent the lines that belong to it");
  }

  void indent(Indentation indentation, const SourcePos& pos) {
    const bool deeper = indentation.columns > levels_.back().indentation.columns;
    if (waiting_ && deeper && indentation.characters > levels_.back().indentation.characters) {
      levels_.push_back({indentation, std::exchange(waiting_, nullptr)});
      if (std::ssize(levels_) <= kMaxIndentation) return;
      unreadable(pos, "limit", fmt::format("blocks nest {} deep, which is past the limit", kMaxIndentation),
                 "join conditions with `and`");
    }
    if (waiting_ && !deeper && indentation.characters <= levels_.back().indentation.characters) missing_body();
    while (!waiting_ && indentation.columns < levels_.back().indentation.columns) levels_.pop_back();
    if (!waiting_ && indentation == levels_.back().indentation) return;
    const bool tabs = waiting_ || indentation.columns == levels_.back().indentation.columns ||
                      indentation.columns != indentation.characters;
    illegal(pos, "syntax",
            tabs ? "this line's tabs and spaces match no block around it"
                 : "this line's indentation matches no block around it",
            "indent the lines of a block alike, with spaces alone or tabs alone");
  }

  void add_logical_line(std::span<const Token> tokens) {
    Line* parent = levels_.back().parent;
    if (tokens.size() > 1 && tokens.front().text == "async") tokens = tokens.subspan(1);
    const bool clause =
        std::find(std::begin(kClauses), std::end(kClauses), tokens.front().text) != std::end(kClauses) ||
        (tokens.front().text == "match" && tokens.back().text == ":") ||
        (tokens.front().text == "case" && parent->is("match"));
    if (clause) {
      const std::size_t colon = colon_of_clause(tokens);
      if (colon == tokens.size()) {
        illegal(position_of(tokens.back(), source_), "syntax",
                fmt::format("this `{}` lacks its colon", tokens.front().text), "end the line with `:`");
      }
      parent = &add(*parent, tokens.first(colon));
      tokens = tokens.subspan(colon + 1);
    }
    while (!tokens.empty()) {
      const auto end = std::find_if(tokens.begin(), tokens.end(), [](const Token& token) { return token.text == ";"; });
      if (end != tokens.begin()) add(*parent, {tokens.begin(), end});
      tokens = {end == tokens.end() ? end : end + 1, tokens.end()};
    }
    if (parent != levels_.back().parent && parent->body.empty()) waiting_ = parent;
  }

  Line& add(Line& parent, std::span<const Token> tokens) {
    const Line* previous = parent.body.empty() ? nullptr : parent.body.back();
    lines_.push_back({source_, {tokens.begin(), tokens.end()}, {}, &parent, previous, lines_.size()});
    parent.body.push_back(&lines_.back());
    return lines_.back();
  }

  const std::shared_ptr<const Source>& source_;
  std::deque<Line> lines_;
  std::vector<Level> levels_;
  Line* waiting_ = nullptr;  ///< A clause whose body must start on the next line.
};

}  // namespace

std::size_t Line::find(std::string_view text, std::size_t from) const {
  while (from < tokens.size() && (tokens[from].brackets > 0 || tokens[from].text != text)) ++from;
  return std::min(from, tokens.size());
}

const Line& Line::scope() const {
  const Line* line = parent ? parent : this;
  while (line->parent && !line->is("def") && !line->is("class")) line = line->parent;
  return *line;
}

std::vector<const Line*> Line::decorators() const {
  std::vector<const Line*> found;
  for (const Line* line = previous; line && line->is("@"); line = line->previous) found.push_back(line);
  return found;
}

std::deque<Line> outline_of(const std::shared_ptr<const Source>& source) { return Outliner(source).run(); }

}  // namespace plumbline::front
