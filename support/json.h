// JSON is nlohmann's, with the keys in their order. These add what Plumbline's files and reports need besides.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace plumbline {

using Json = nlohmann::ordered_json;

template <class T>
[[nodiscard]] Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// Null unless `object` is one, and has that key.
[[nodiscard]] const Json& member(const Json& object, const std::string& key);

/// Whether it is a whole number that `int64_t` holds.
[[nodiscard]] bool is_int64(const Json& json);

/// On one line if `indent` is negative. JSON has no numbers that are not finite, so they become the strings `"nan"`,
/// `"inf"` and `"-inf"`. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string dump(Json json, int indent = -1);

/// Throws `InputError`, naming `path`, on bad syntax, a repeated key, or absurd nesting or size. Skips a byte order
/// mark.
[[nodiscard]] Json parse_json(std::string_view text, const std::string& path);

}  // namespace plumbline
