#include "front/python/lexer.h"

#include <algorithm>

#include "front/python/errors.h"
#include "support/text.h"

namespace plumbline::front {
namespace {

constexpr std::string_view kLongOperators[] = {"**=", "//=", ">>=", "<<=", "...", "**", "//", ">>",
                                               "<<",  "<=",  ">=",  "==",  "!=",  "->", "+=", "-=",
                                               "*=",  "/=",  "%=",  "&=",  "|=",  "^=", "@=", ":="};
constexpr std::string_view kShortOperators = "+-*/%@&|^~<>()[]{},:.;=";
constexpr std::string_view kOpening = "([{", kClosing = ")]}";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_quote(char c) { return c == '"' || c == '\''; }

/// Beyond ASCII, all but the spaces, quotes and signs that come with text pasted from a paper or a web page.
bool is_name_character(char32_t code) {
  const auto in = [&](char32_t first, char32_t last) { return code >= first && code <= last; };
  if (code < 0x80) return in('a', 'z') || in('A', 'Z') || in('0', '9') || code == '_';
  if (code < 0xC0) return code == 0xAA || code == 0xB5 || code == 0xBA;
  return !(code == 0xD7 || code == 0xF7 || in(0x2000, 0x2070) || in(0x2074, 0x207E) || in(0x2080, 0x208E) ||
           in(0x2190, 0x2BFF) || in(0x3000, 0x3004) || in(0xFEFF, 0xFF20) || code == 0xFFFD);
}

bool is_string_prefix(std::string_view name) {
  return name.size() <= 2 && name.find_first_not_of("rRbBuUfFtT") == std::string_view::npos;
}

class Lexer {
 public:
  explicit Lexer(const std::shared_ptr<const Source>& source) : source_(source), text_(source->text) {}

  std::vector<LogicalLine> run() {
    while (at_ < text_.size()) {
      LogicalLine line = logical_line();
      if (!line.tokens.empty()) lines_.push_back(std::move(line));
    }
    if (!open_.empty()) fail(open_.back(), fmt::format("this `{}` is never closed", open_.back().text), "close it");
    return std::move(lines_);
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }

  void advance() {
    if (at_ < text_.size() && text_[at_++] == '\n') ++line_, line_start_ = at_;
  }

  void skip_comment() { at_ = std::min(text_.find('\n', at_), text_.size()); }

  [[noreturn]] void fail(const Token& token, std::string_view message, std::string_view help) const {
    illegal(position_of(token, source_), "syntax", message, help);
  }

  LogicalLine logical_line() {
    LogicalLine line{rest().substr(0, rest().find_first_not_of(" \t\f"))};
    line.indentation.remove_prefix(line.indentation.rfind('\f') + 1);
    while (at_ < text_.size()) {
      const char c = peek();
      if (c == '#') {
        skip_comment();
      } else if (c == '\\' && peek(1) == '\n') {
        advance(), advance();
      } else if (c == ' ' || c == '\t' || c == '\f' || c == '\n') {
        advance();
        if (c == '\n' && open_.empty()) break;
      } else {
        line.tokens.push_back(next_token());
      }
    }
    return line;
  }

  Token next_token() {
    const std::size_t start = at_;
    Token token{Token::Kind::Operator, text_.substr(at_, 1), line_, static_cast<int>(at_ - line_start_) + 1,
                static_cast<int>(open_.size())};
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
      token.kind = Token::Kind::Number;
      skip_number();
    } else if (is_quote(peek()) || is_name_character(first_character(rest()).code)) {
      token.kind = skip_name_or_string(token, 0);
    } else {
      skip_operator(token);
    }
    token.text = text_.substr(start, at_ - start);
    return token;
  }

  void skip_number() {
    const bool based = peek() == '0' && std::string_view("xXoObB").find(peek(1)) != std::string_view::npos;
    // Python lets a keyword follow a number directly, as in `1if x else 2`.
    const auto at_keyword = [&] {
      return !based && (rest().starts_with("if") || rest().starts_with("else") || rest().starts_with("or") ||
                        rest().starts_with("and") || rest().starts_with("for") || rest().starts_with("in"));
    };
    bool has_point = based;
    while ((peek() > 0 && is_name_character(peek()) && !at_keyword()) || (peek() == '.' && !has_point)) {
      const bool exponent = !based && (peek() == 'e' || peek() == 'E');
      has_point = has_point || exponent || peek() == '.';
      at_ += exponent && (peek(1) == '+' || peek(1) == '-') ? 2 : 1;
    }
  }

  Token::Kind skip_name_or_string(const Token& token, int nesting) {
    const std::size_t start = at_;
    while (at_ < text_.size() && is_name_character(first_character(rest()).code)) at_ += first_character(rest()).size;
    const std::string_view name = text_.substr(start, at_ - start);
    if (!is_quote(peek()) || !is_string_prefix(name)) return Token::Kind::Name;
    skip_string(token, name.find_first_of("fFtT") != std::string_view::npos, nesting);
    return Token::Kind::String;
  }

  void skip_string(const Token& token, bool formatted, int nesting) {
    const std::string_view quotes = rest().substr(0, peek(1) == peek() && peek(2) == peek() ? 3 : 1);
    at_ += quotes.size();
    while (!rest().starts_with(quotes)) {
      const char c = peek();
      if (c == '\0' || (c == '\n' && quotes.size() == 1)) fail(token, "this string is never closed", "close it");
      advance();
      if (c == '\\' && peek() != '{') advance();
      if (c == '{' && formatted) peek() == '{' ? advance() : skip_replacement(token, nesting + 1);
    }
    at_ += quotes.size();
  }

  /// The `{...}` of an f-string, which since Python 3.12 may hold the string's own quotes.
  void skip_replacement(const Token& token, int nesting) {
    if (nesting > kMaxBrackets) fail(token, "this f-string nests too deeply", "split it up");
    bool in_format = false;
    for (int brackets = 0; peek() != '}' || brackets > 0;) {
      const char c = peek();
      if (c == '\0') fail(token, "a `{` in this f-string is never closed", "close it, or write `{{`");
      if (!in_format && (is_quote(c) || (c > 0 && is_name_character(c)))) {
        skip_name_or_string(token, nesting);
        continue;
      }
      if (!in_format && c == '#') skip_comment();
      advance();
      if (in_format) {
        if (c == '{') skip_replacement(token, nesting + 1);
        continue;
      }
      brackets += (kOpening.find(c) != std::string_view::npos) - (kClosing.find(c) != std::string_view::npos);
      in_format = c == ':' && brackets == 0;
    }
    advance();
  }

  void skip_operator(Token& token) {
    for (const std::string_view spelling : kLongOperators) {
      if (!rest().starts_with(spelling)) continue;
      at_ += spelling.size();
      return;
    }
    const char c = peek();
    if (c == '\\') fail(token, "something follows this `\\` on its line", "remove it, even if it is only a space");
    if (kShortOperators.find(c) == std::string_view::npos) {
      const char32_t code = first_character(rest()).code;
      fail(token, fmt::format("the character U+{:04X} cannot stand outside a string or comment", std::uint32_t{code}),
           code < 0x80 ? "remove it" : "type it again as a plain space, quote or sign");
    }
    ++at_;
    if (kOpening.find(c) != std::string_view::npos) open(token);
    if (kClosing.find(c) != std::string_view::npos) close(token);
  }

  void open(const Token& token) {
    open_.push_back(token);
    if (std::ssize(open_) <= kMaxBrackets) return;
    unreadable(position_of(token, source_), "limit",
               fmt::format("brackets nest more than {} deep, which is the limit", kMaxBrackets), "split it up");
  }

  void close(Token& token) {
    if (open_.empty()) fail(token, fmt::format("this `{}` closes nothing", token.text), "remove it");
    if (kOpening.find(open_.back().text) != kClosing.find(token.text)) {
      fail(
          token,
          fmt::format("this `{}` does not match the `{}` on line {}", token.text, open_.back().text, open_.back().line),
          "close each bracket with its own kind");
    }
    open_.pop_back();
    --token.brackets;
  }

  const std::shared_ptr<const Source>& source_;
  std::string_view text_;
  std::size_t at_ = 0, line_start_ = 0;
  int line_ = 1;
  std::vector<Token> open_;
  std::vector<LogicalLine> lines_;
};

}  // namespace

std::vector<LogicalLine> tokenize(const std::shared_ptr<const Source>& source) { return Lexer(source).run(); }

SourcePos position_of(const Token& token, const std::shared_ptr<const Source>& source) {
  return {source, token.line, token.column, static_cast<int>(token.text.size())};
}

}  // namespace plumbline::front
