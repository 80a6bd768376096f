#include "fuzz/fortran/tokens.h"

#include <algorithm>
#include <cctype>

namespace plumbline::fuzz::fortran {
namespace {

bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

template <class Test>
std::size_t end_of_run(std::string_view text, std::size_t from, Test test) {
  while (from < text.size() && test(text[from])) ++from;
  return from;
}

std::size_t end_of_word(std::string_view text, std::size_t from) {
  return end_of_run(text, from, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
}

/// Of `.and.` and its like; else zero.
std::size_t length_of_dotted(std::string_view text) {
  const std::size_t end = end_of_run(text, 1, is_letter);
  return text.starts_with('.') && end > 1 && text.substr(end).starts_with('.') ? end + 1 : 0;
}

std::size_t length_of_number(std::string_view text) {
  std::size_t end = end_of_run(text, 0, is_digit);
  if (text.substr(end).starts_with('.') && length_of_dotted(text.substr(end)) == 0)
    end = end_of_run(text, end + 1, is_digit);
  const bool has_signed_exponent = end + 2 < text.size() &&
                                   std::string_view("eEdD").find(text[end]) != std::string_view::npos &&
                                   (text[end + 1] == '+' || text[end + 1] == '-');
  return end_of_word(text, has_signed_exponent ? end + 2 : end);
}

std::size_t length_of_token(std::string_view text) {
  if (is_letter(text[0])) return end_of_word(text, 0);
  if (is_digit(text[0]) || (text.size() > 1 && text[0] == '.' && is_digit(text[1]))) return length_of_number(text);
  if (text[0] == '\'' || text[0] == '"') return std::min(text.find(text[0], 1), text.size() - 1) + 1;
  for (const std::string_view pair : {"**", "==", "/=", "<=", ">=", "=>", "//"}) {
    if (text.starts_with(pair)) return 2;
  }
  return std::max<std::size_t>(length_of_dotted(text), 1);
}

bool opens(const std::string& word) { return word == "(" || word == "["; }

}  // namespace

Tokens::Tokens(std::string text) : text_(std::move(text)) {
  for (std::size_t at = 0; (at = text_.find_first_not_of(" \t", at)) != std::string::npos;) {
    std::string word = text_.substr(at, length_of_token(std::string_view(text_).substr(at)));
    std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
    at += tokens_.emplace_back(Token{std::move(word), at}).word.size();
  }
}

const std::string& Tokens::operator[](std::size_t at) const {
  static const std::string kNone;
  return at < size() ? tokens_[at].word : kNone;
}

bool Tokens::is_name(std::size_t at) const { return is_letter((*this)[at].c_str()[0]); }

bool Tokens::is_number(std::size_t at) const {
  const char* word = (*this)[at].c_str();
  return is_digit(word[0]) || (word[0] == '.' && is_digit(word[1]));
}

std::size_t Tokens::closer_of(std::size_t at) const {
  for (int depth = 0; at + 1 < size(); ++at) {
    const std::string& word = tokens_[at].word;
    depth += opens(word) ? 1 : word == ")" || word == "]" ? -1 : 0;
    if (depth == 0) break;
  }
  return at;
}

std::size_t Tokens::find(Span span, std::string_view word) const {
  for (std::size_t at = span.begin; at < span.end; ++at) {
    if ((*this)[at] == word) return at;
    if (opens((*this)[at])) at = closer_of(at);
  }
  return span.end;
}

std::vector<Span> Tokens::split(Span span, std::string_view separator) const {
  std::vector<Span> parts;
  for (std::size_t begin = span.begin; !span.empty() && begin <= span.end; begin = parts.back().end + 1) {
    parts.push_back({begin, find({begin, span.end}, separator)});
  }
  return parts;
}

bool Tokens::mentions(Span span, std::string_view word) const {
  for (std::size_t at = span.begin; at < span.end; ++at) {
    if ((*this)[at] == word) return true;
  }
  return false;
}

std::string Tokens::text_of(Span span) const {
  if (span.empty() || span.end > size()) return "";
  const std::size_t from = tokens_[span.begin].offset;
  return text_.substr(from, tokens_[span.end - 1].offset + tokens_[span.end - 1].word.size() - from);
}

std::string Tokens::replaced(Span span, const std::string& text) const {
  const std::size_t from = span.begin < size() ? tokens_[span.begin].offset : text_.size();
  return std::string(text_).replace(from, text_of(span).size(), text);
}

std::string Tokens::without(const std::vector<Span>& items, std::size_t item) const {
  std::string rest;
  for (std::size_t n = 0; n < items.size(); ++n) {
    if (n != item) rest += (rest.empty() ? "" : ", ") + text_of(items[n]);
  }
  return replaced({items.front().begin, items.back().end}, rest);
}

}  // namespace plumbline::fuzz::fortran
