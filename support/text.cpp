#include "support/text.h"

#include <fmt/format.h>
#include <algorithm>

#include <boost/nowide/utf/utf.hpp>
#include <iterator>

namespace plumbline {

namespace utf = boost::nowide::utf;

Character first_character(std::string_view text) {
  auto next = text.begin();
  const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
  if (code == utf::illegal || code == utf::incomplete) return {static_cast<unsigned char>(text.front()), 1};
  return {code, static_cast<std::size_t>(next - text.begin())};
}

std::string to_utf8(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);
    utf::utf_traits<char>::encode(character.code, std::back_inserter(result));
    text.remove_prefix(character.size);
  }
  return result;
}

std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return text;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string indented(std::string_view lines, std::size_t spaces) {
  std::string text;
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    text.append(spaces, ' ').append(line) += '\n';
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
  }
  return text;
}

}  // namespace plumbline
