// What the generator knows of a variable. It chooses the sizes of the one call first, so all bounds are numbers.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace plumbline::fuzz::fortran {

/// A type with its kind.
enum class Sort : std::uint8_t { Double, Single, Integer, Logical };

/// Both ends are included.
struct Range {
  int least = 1, most = 1;

  [[nodiscard]] int length() const { return most - least + 1; }
  [[nodiscard]] bool holds(int value) const { return least <= value && value <= most; }
};

/// The length of each dimension.
using Shape = std::vector<int>;

enum class Access : std::uint8_t {
  Steady,  ///< It is never written, and its values are at most `kMostSteady`.
  Read,
  Write,
};
inline constexpr double kMostSteady = 12;
/// No expression that is stored in an integer is larger. Counting adds too little to matter.
inline constexpr double kMostStored = 1e6;

enum class Role : std::uint8_t {
  Data,
  Size,         ///< Its one value is known.
  Counter,      ///< An index that only its loop changes.
  Cursor,       ///< An index that any statement may move within its range.
  Permutation,  ///< It holds each of its own indices once.
};

enum class Form : std::uint8_t {
  Contiguous,  ///< An element of it may start a sequence.
  Strided,     ///< Of assumed shape, or the name of a section.
  AssumedSize,
};

struct Variable {
  std::string name;
  Sort sort = Sort::Double;
  std::vector<Range> bounds;
  Access access = Access::Write;
  Role role = Role::Data;
  Range values;  ///< Unless it is data.
  Form form = Form::Contiguous;
  std::string storage;    ///< Two variables can overlap only if they agree in this.
  std::string component;  ///< What follows the subscripts, as in `p(i)%x`.
  bool is_associate = false, is_optional = false, by_value = false;

  [[nodiscard]] Shape shape() const;
  [[nodiscard]] bool is_index() const { return role == Role::Counter || role == Role::Cursor; }
};

/// The storage of all module variables. None is passed to a callee, which might use it under its own name too.
inline constexpr const char* kModuleStorage = "::";

[[nodiscard]] inline bool is_real(Sort sort) { return sort == Sort::Double || sort == Sort::Single; }
[[nodiscard]] std::string type_of(Sort sort);

/// `pattern` with each `{}` replaced by a part. Unlike arguments, the parts are made in their order, so they may draw.
[[nodiscard]] std::string fill(std::string_view pattern, std::initializer_list<std::string> parts);
[[nodiscard]] std::string listed(const std::vector<std::string>& parts);
/// As in `n - 1`.
[[nodiscard]] std::string plus(const std::string& text, int offset);

}  // namespace plumbline::fuzz::fortran
