#include "front/python/phrase.h"

#include <algorithm>

#include "ir/spelling.h"

namespace plumbline::front {
namespace {

int depth_at(const Line& line, std::size_t at) { return line.tokens[at].brackets; }

bool is_closing(std::string_view word) { return word == ")" || word == "]" || word == "}"; }

bool goes_on(const Phrase& phrase) { return is_among(phrase.after(), ". [ ("); }

std::size_t opening_of(const Line& line, std::size_t closing) {
  std::size_t at = closing - 1;
  while (depth_at(line, at) > depth_at(line, closing)) --at;
  return at;
}

}  // namespace

bool is_among(std::string_view word, std::string_view words) {
  for (std::size_t at = 0; at < words.size();) {
    const std::size_t end = std::min(words.find(' ', at), words.size());
    if (words.substr(at, end - at) == word) return true;
    at = end + 1;
  }
  return false;
}

bool is_augmented(std::string_view word) {
  return word.size() > 1 && word.ends_with('=') && !is_among(word, "== != <= >= :=");
}

bool is_variable(const Line& line, std::size_t at) {
  return line.tokens[at].kind == Token::Kind::Name && !ir::is_python_keyword(line.word(at)) && line.word(at - 1) != ".";
}

bool Phrase::holds(std::string_view word) const {
  for (std::size_t at = begin; at < end; ++at) {
    if (depth_at(*line, at) == depth_at(*line, begin) && line->word(at) == word) return true;
  }
  return false;
}

std::vector<Phrase> Phrase::split(std::string_view separator) const {
  std::vector<Phrase> parts;
  for (std::size_t start = begin, at = begin; at <= end; ++at) {
    if (at < end && (depth_at(*line, at) != depth_at(*line, begin) || line->word(at) != separator)) continue;
    if (at > start) parts.push_back({line, start, at});
    start = at + 1;
  }
  return parts;
}

std::optional<std::string> Phrase::string() const {
  if (size() != 1 || line->tokens[begin].kind != Token::Kind::String) return std::nullopt;
  const std::string_view text = first().substr(1, first().size() - 2);
  if (text.find_first_of("\\'\"") != std::string_view::npos) return std::nullopt;
  return std::string(text);
}

std::optional<Phrase> Phrase::brackets() const {
  if (depth_at(*line, begin) == 0) return std::nullopt;
  std::size_t opening = begin;
  while (depth_at(*line, opening) >= depth_at(*line, begin)) --opening;
  return bracketed(*line, opening);
}

Phrase Phrase::item() const {
  const int depth = depth_at(*line, begin);
  const auto belongs = [&](std::size_t at) {
    return at < line->tokens.size() &&
           (depth_at(*line, at) > depth || (depth_at(*line, at) == depth && line->word(at) != ","));
  };
  Phrase whole = *this;
  while (belongs(whole.begin - 1)) --whole.begin;
  while (belongs(whole.end)) ++whole.end;
  return whole;
}

Phrase Phrase::with_owners() const {
  std::size_t at = begin;
  for (;;) {
    if (at >= 2 && line->word(at - 1) == ".") {
      at -= 2;
    } else if (is_among(line->word(at), "( [") && follows_value(*line, at)) {
      --at;
    } else {
      return {line, at, end};
    }
    if (is_closing(line->word(at))) at = opening_of(*line, at);
  }
}

std::optional<Phrase> Phrase::loop_target() const {
  const int depth = depth_at(*line, begin);
  for (std::size_t at = begin; at-- > 0 && depth_at(*line, at) >= depth;) {
    if (depth_at(*line, at) > depth || line->word(at) != "for") continue;
    Phrase target{line, at + 1, at + 1};
    while (target.end < line->tokens.size() && (depth_at(*line, target.end) > depth || target.after() != "in"))
      ++target.end;
    return target;
  }
  return std::nullopt;
}

bool Phrase::is_target() const {
  if (goes_on(*this)) return false;
  if (is_augmented(after()) || before() == "as") return true;
  if (const std::optional<Phrase> target = loop_target(); target && target->end >= end) return true;
  if (const std::optional<Phrase> around = brackets()) {
    return !follows_value(*line, around->begin) && around->is_target();
  }
  return line->is("del") ||
         (line->body.empty() && begin < line->find(":") && line->find("=", end) < line->find("lambda"));
}

Phrase bracketed(const Line& line, std::size_t opening) {
  std::size_t closing = opening + 1;
  while (depth_at(line, closing) > depth_at(line, opening)) ++closing;
  return {&line, opening, closing + 1};
}

bool follows_value(const Line& line, std::size_t opening) {
  if (opening == 0) return false;
  const Token& token = line.tokens[opening - 1];
  return token.kind == Token::Kind::Operator ? is_closing(token.text) : !ir::is_python_keyword(token.text);
}

std::optional<Phrase> phrase_at(const std::deque<Line>& lines, const SourcePos& pos) {
  const auto place_of = [](const Token& token) { return std::pair{token.line, token.column}; };
  const std::pair wanted{pos.line, pos.column};
  const auto next = std::ranges::upper_bound(lines.begin() + 1, lines.end(), wanted, {},
                                             [&](const Line& line) { return place_of(line.tokens.front()); });
  const Line& line = *std::prev(next);
  const auto token = std::ranges::lower_bound(line.tokens, wanted, {}, place_of);
  if (line.source != pos.source || token == line.tokens.end() || place_of(*token) != wanted) return std::nullopt;
  const auto begin = static_cast<std::size_t>(token - line.tokens.begin());
  Phrase phrase{&line, begin, begin + 1};
  // The length of what spans several lines stops before its last token.
  while (phrase.end < line.tokens.size() &&
         (phrase.after().data() < token->text.data() + pos.length || depth_at(line, phrase.end - 1) > token->brackets ||
          is_among(phrase.last(), "( [ {"))) {
    ++phrase.end;
  }
  return phrase;
}

}  // namespace plumbline::front
