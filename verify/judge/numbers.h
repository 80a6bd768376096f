// The values of fields, whatever their type.
#pragma once

#include "interp/scalar.h"
#include "verify/judge/rule.h"

namespace plumbline::verify {

inline Number number_of(interp::Scalar value, Type type) {
  return is_float(type) ? Number{value.real} : Number{value.integer};
}

[[gnu::always_inline]] inline Number number_at(const Array& array, std::int64_t index) {
  if (array.type == Type::Float64) [[likely]]
    return array.as<double>()[index];
  // A faulty backend may leave any byte in a bool.
  if (array.type == Type::Bool) return std::to_integer<std::int64_t>(array.bytes[index]);
  return number_of(interp::element_of(array, index), array.type);
}

inline bool is_nan(const Number& x) { return std::holds_alternative<double>(x) && std::isnan(std::get<double>(x)); }

inline long double widened(const Number& x) {
  return std::visit([](auto value) { return static_cast<long double>(value); }, x);
}

inline double magnitude_of(const Number& x) {
  return std::visit([](auto value) { return std::abs(static_cast<double>(value)); }, x);
}

inline bool is_finite(const Number& x) { return std::isfinite(magnitude_of(x)); }

inline bool below(const Number& a, const Number& b) {
  return std::holds_alternative<double>(a) ? interp::below(std::get<double>(a), std::get<double>(b)) : a < b;
}

/// Infinite if just one is NaN.
inline double distance_between(const Number& a, const Number& b) {
  if (a == b || (is_nan(a) && is_nan(b))) return 0;
  const double apart = std::holds_alternative<double>(a) ? std::abs(std::get<double>(a) - std::get<double>(b))
                                                         : static_cast<double>(std::abs(widened(a) - widened(b)));
  return std::isnan(apart) ? interp::kInfinity : apart;
}

/// In steps of `type`. Nothing if either is NaN.
[[nodiscard]] std::optional<double> ulps_between(const Number& a, const Number& b, Type type);

/// With the fewest digits that read back as the same value of `type`.
[[nodiscard]] std::string spell(const Number& number, Type type);
[[nodiscard]] std::string spell_range(const Number& lo, const Number& hi, bool may_be_nan, Type type);

}  // namespace plumbline::verify
