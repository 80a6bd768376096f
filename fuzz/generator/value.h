// An expression's text together with what it can evaluate to. The generator keeps indices in range, integers from
// overflowing and bounds tight by consulting these ranges, never by running the program.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "data/type.h"

namespace plumbline::fuzz::generator {

struct Range {
  double lo = 0, hi = 0;
  double noise = 0;       ///< An estimate of the rounding error that has built up, in units of roundoff.
  bool special = false;   ///< It may also be NaN or infinite.
  bool doubtful = false;  ///< Rounding may move it by far more than `noise`, as when it decides a branch.

  [[nodiscard]] double magnitude() const { return std::max(std::abs(lo), std::abs(hi)); }
  /// Whether every correct backend gets the same bits, so that a tie in a comparison has one outcome.
  [[nodiscard]] bool sharp() const { return noise == 0 && !doubtful; }
  /// Whether it may feed anything, an index or a carried value too. Other values only flow on into outputs.
  [[nodiscard]] bool tame() const { return !special && !doubtful; }
  [[nodiscard]] bool within(double least, double most) const { return lo >= least && hi <= most; }
};

[[nodiscard]] Range hull(Range a, Range b);

/// Python's precedence, loosest first.
enum class Binding : std::uint8_t { Select, Or, And, Not, Compare, Sum, Product, Sign, Power, Atom };

struct Value {
  std::string text;
  Type type = Type::Float64;
  Range range;
  Binding binding = Binding::Atom;
  std::string place;  ///< For a read at constant offsets: the element, spelled in one way only.
};
using Values = std::vector<Value>;

/// Whether the two are plainly the same value.
[[nodiscard]] inline bool is_same(const Value& a, const Value& b) {
  return a.text == b.text || (!a.place.empty() && a.place == b.place);
}

[[nodiscard]] Value literal(double number, Type type);

[[nodiscard]] Value operator+(const Value& a, const Value& b);
[[nodiscard]] Value operator-(const Value& a, const Value& b);
[[nodiscard]] Value operator*(const Value& a, const Value& b);
/// The range holds only if `b` does not reach zero.
[[nodiscard]] Value operator/(const Value& a, const Value& b);
/// `b` must not reach zero.
[[nodiscard]] Value operator%(const Value& a, const Value& b);
[[nodiscard]] Value operator-(const Value& a);
/// Either `a` is positive, or `b` is a literal 2 or 3.
[[nodiscard]] Value power(const Value& a, const Value& b);
[[nodiscard]] Value absolute(const Value& a);
[[nodiscard]] Value minimum(const Value& a, const Value& b);
[[nodiscard]] Value maximum(const Value& a, const Value& b);
[[nodiscard]] Value select(const Value& condition, const Value& if_true, const Value& if_false);

/// A comparison, `and` or `or`.
[[nodiscard]] Value relation(const Value& a, std::string_view op, const Value& b);
[[nodiscard]] Value negation(const Value& a);

/// A built-in function or a cast of one argument.
[[nodiscard]] Value apply(std::string_view function, const Value& a, Type type, Range range);

}  // namespace plumbline::fuzz::generator
