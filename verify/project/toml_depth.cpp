#include "verify/project/toml_depth.h"

#include <algorithm>
#include <string>
#include <vector>

namespace plumbline::verify {
namespace {

/// The last character of the string that starts at `at`.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const bool is_long = text.substr(at).starts_with(std::string(3, quote));
  const std::string end(is_long ? 3 : 1, quote);
  for (at += end.size(); at < text.size() && !text.substr(at).starts_with(end); ++at) {
    if (quote == '"' && text[at] == '\\') ++at;
  }
  // A long one may end in quotes of its own.
  return is_long ? std::min(text.find_first_not_of(quote, at), text.size()) - 1 : at;
}

}  // namespace

std::optional<std::size_t> find_too_deep(std::string_view text) {
  std::vector<int> open{0};  // The depth just inside each open bracket.
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"' || c == '\'') at = end_of_string(text, at);
    if (c == '#') at = std::min(text.find('\n', at), text.size()) - 1;
    if (c == '.') ++depth;
    if (c == '[' || c == '{') open.push_back(++depth);
    if ((c == ']' || c == '}') && open.size() > 1) open.pop_back();
    if (c == ',' || c == '\n') depth = open.back();
    if (depth > kMaxTomlDepth) return at;
  }
  return std::nullopt;
}

}  // namespace plumbline::verify
