#include "ir/text.h"

#include <boost/nowide/utf/utf.hpp>
#include <iterator>

namespace plumbline::ir {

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

}  // namespace plumbline::ir
