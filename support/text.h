#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace plumbline {

struct Character {
  char32_t code = 0;
  std::size_t size = 1;  ///< In bytes.
};

/// The character that starts `text`, which is not empty. A byte that starts no UTF-8 sequence is read as Latin-1.
[[nodiscard]] Character first_character(std::string_view text);

/// `text` with each byte that is not UTF-8 read as Latin-1.
[[nodiscard]] std::string to_utf8(std::string_view text);

[[nodiscard]] std::string lower_case(std::string text);

/// As in `1 point`, `2 points`.
[[nodiscard]] std::string counted(std::int64_t count, std::string_view noun);

/// Each line moved right, and ended by a newline.
[[nodiscard]] std::string indented(std::string_view lines, std::size_t spaces);

}  // namespace plumbline
