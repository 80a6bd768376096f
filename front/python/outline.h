// A file as a tree of statements that are still tokens. Only what a stencil needs is ever parsed further, so the rest
// of the file may be any Python.
#pragma once

#include <deque>

#include "front/python/lexer.h"

namespace plumbline::front {

/// A simple statement, a decorator, or one clause of a compound statement without its colon.
struct Line {
  std::shared_ptr<const Source> source;
  std::vector<Token> tokens;  ///< Empty only for the file itself.
  std::vector<const Line*> body;
  const Line* parent = nullptr;
  const Line* previous = nullptr;  ///< In the same body.
  std::size_t order = 0;           ///< Its place in the file.
  std::size_t last = 0;            ///< The `order` of the last line inside it, or its own.

  /// The text of a token; empty past the end.
  [[nodiscard]] std::string_view word(std::size_t at) const { return at < tokens.size() ? tokens[at].text : ""; }
  [[nodiscard]] bool is(std::string_view keyword) const { return word(0) == keyword; }
  [[nodiscard]] bool contains(const Line& other) const { return order <= other.order && other.order <= last; }
  [[nodiscard]] SourcePos pos(std::size_t at = 0) const { return position_of(tokens[at], source); }
  /// The first token from `from` on that is `text` and outside all brackets, or the number of tokens.
  [[nodiscard]] std::size_t find(std::string_view text, std::size_t from = 0) const;
  /// The nearest `def` or `class` around it, or the file.
  [[nodiscard]] const Line& scope() const;
  [[nodiscard]] std::vector<const Line*> decorators() const;
};

/// Every line in order, after one that stands for the file. Throws `InputError`.
[[nodiscard]] std::deque<Line> outline_of(const std::shared_ptr<const Source>& source);

}  // namespace plumbline::front
