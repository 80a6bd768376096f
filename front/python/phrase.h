// Expressions as runs of tokens. Unlike `Cursor`, this copes with any Python, and can look outwards from a name.
#pragma once

#include <optional>
#include <string>

#include "front/python/outline.h"

namespace plumbline::front {

/// Whether `word` is one of `words`, which have spaces between them.
[[nodiscard]] bool is_among(std::string_view word, std::string_view words);

/// As in `+=`.
[[nodiscard]] bool is_augmented(std::string_view word);

/// Whether the token is a name that stands alone: no keyword, and no attribute.
[[nodiscard]] bool is_variable(const Line& line, std::size_t at);

/// The tokens of one line from `begin` up to, but not including, `end`.
struct Phrase {
  const Line* line = nullptr;
  std::size_t begin = 0, end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] std::string_view first() const { return line->word(begin); }
  [[nodiscard]] std::string_view last() const { return line->word(end - 1); }
  [[nodiscard]] std::string_view before() const { return line->word(begin - 1); }
  [[nodiscard]] std::string_view after() const { return line->word(end); }
  [[nodiscard]] SourcePos pos() const { return line->pos(begin); }

  /// Whether `word` stands in it, outside its own brackets.
  [[nodiscard]] bool holds(std::string_view word) const;
  /// Its parts between each `separator` that stands outside its own brackets, but for empty ones.
  [[nodiscard]] std::vector<Phrase> split(std::string_view separator) const;
  /// The text, if it is one plain string.
  [[nodiscard]] std::optional<std::string> string() const;

  /// Without its first and last tokens.
  [[nodiscard]] Phrase inside() const { return {line, begin + 1, end - 1}; }
  /// The innermost brackets around it, with what they hold.
  [[nodiscard]] std::optional<Phrase> brackets() const;
  /// All that lies between the commas around it.
  [[nodiscard]] Phrase item() const;
  /// With all that it is an attribute, an item or a call of: `a.b(c).d` for `d`.
  [[nodiscard]] Phrase with_owners() const;
  /// The target of the last `for` before it within the same brackets.
  [[nodiscard]] std::optional<Phrase> loop_target() const;
  /// Whether it is assigned to or deleted.
  [[nodiscard]] bool is_target() const;

  auto operator<=>(const Phrase&) const = default;  // NOLINT(modernize-use-nullptr): it misreads `<=>`
};

/// From the bracket at `opening` to its partner.
[[nodiscard]] Phrase bracketed(const Line& line, std::size_t opening);

/// Whether the bracket at `opening` starts a call or a subscript.
[[nodiscard]] bool follows_value(const Line& line, std::size_t opening);

/// The tokens of the expression that stands at `pos`; nothing if it is in none of `lines`.
[[nodiscard]] std::optional<Phrase> phrase_at(const std::deque<Line>& lines, const SourcePos& pos);

}  // namespace plumbline::front
