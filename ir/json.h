// A JSON value that is cheap to include. The library that reads and writes the text is compiled once, in json.cpp.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace plumbline::ir {

/// Build one as `Json::Object{{"verdict", "wrong"}, {"point", Json::List{1, 2, 3}}}`. Keys keep their order.
struct Json {
  using List = std::vector<Json>;
  using Object = std::vector<std::pair<std::string, Json>>;

  /// `uint64_t` holds only what `int64_t` cannot.
  std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string, List, Object> value;

  Json();
  Json(bool flag);
  Json(double number);
  Json(const char* text);
  Json(std::string_view text);
  Json(std::string text);
  Json(List list);
  Json(Object object);
  template <std::integral T>
  Json(T number) : Json() {
    if (std::in_range<std::int64_t>(number)) {
      value = static_cast<std::int64_t>(number);
    } else {
      value = static_cast<std::uint64_t>(number);
    }
  }
  // Out of line, so that every user does not compile the variant's copying again.
  Json(const Json&);
  Json(Json&&) noexcept;
  Json& operator=(const Json&);
  Json& operator=(Json&&) noexcept;
  ~Json();

  template <class Range>
  [[nodiscard]] static Json list_of(const Range& items) {
    return List(items.begin(), items.end());
  }

  /// Null unless this holds a `T`.
  template <class T>
  [[nodiscard]] const T* get() const {
    return std::get_if<T>(&value);
  }

  /// Null unless this is an object with that key.
  [[nodiscard]] const Json* find(std::string_view key) const;

  /// Adds a key at the end of this object, or replaces its value. Anything else first becomes an empty object.
  Json& set(const std::string& key, Json member);
};

/// On one line if `indent` is negative. JSON has no numbers that are not finite, so they become the strings `"nan"`,
/// `"inf"` and `"-inf"`. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string dump(const Json& json, int indent = -1);

/// Throws `InputError`, naming `path`, on bad syntax, a repeated key or absurd nesting. Skips a byte order mark.
[[nodiscard]] Json parse_json(std::string_view text, const std::string& path);

}  // namespace plumbline::ir
