// One statement of free-form Fortran as tokens. It judges nothing: the reader does that.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace plumbline::fuzz::fortran {

/// Tokens from `begin` to before `end`.
struct Span {
  std::size_t begin = 0, end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return begin >= end; }
};

class Tokens {
 public:
  explicit Tokens(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  [[nodiscard]] Span all() const { return {0, size()}; }
  /// In lower case. Empty beyond either end.
  [[nodiscard]] const std::string& operator[](std::size_t at) const;
  [[nodiscard]] bool is_name(std::size_t at) const;
  [[nodiscard]] bool is_number(std::size_t at) const;

  /// Of the bracket that opens at `at`, or the last token if it never closes.
  [[nodiscard]] std::size_t closer_of(std::size_t at) const;
  [[nodiscard]] Span inside(std::size_t opener) const { return {opener + 1, closer_of(opener)}; }
  /// The first `word` outside brackets, or the end of `span`.
  [[nodiscard]] std::size_t find(Span span, std::string_view word) const;
  /// The parts between each `separator` outside brackets. An empty span has none.
  [[nodiscard]] std::vector<Span> split(Span span, std::string_view separator) const;
  /// At any depth.
  [[nodiscard]] bool mentions(Span span, std::string_view word) const;

  /// As it is written.
  [[nodiscard]] std::string text_of(Span span) const;
  [[nodiscard]] std::string replaced(Span span, const std::string& text) const;
  /// Without one of a list's `items`, and its comma.
  [[nodiscard]] std::string without(const std::vector<Span>& items, std::size_t item) const;

 private:
  struct Token {
    std::string word;
    std::size_t offset = 0;
  };

  std::string text_;
  std::vector<Token> tokens_;
};

}  // namespace plumbline::fuzz::fortran
