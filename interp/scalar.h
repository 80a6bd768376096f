// Machine values, and the elements of arrays.
#pragma once

#include <cmath>
#include <limits>

#include "interp/binding.h"
#include "interp/oracle.h"

namespace plumbline::interp {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// A machine value. Its type is known from where it stands: bools and integers use `integer`, floats `real`.
union Scalar {
  std::int64_t integer;
  double real;
};

/// What tells float32 from float64.
struct Format {
  int digits;  ///< Bits of the significand.
  double largest, least_normal, least;
};

constexpr Format format_of(Type type) {
  if (type == Type::Float32) return {24, std::numeric_limits<float>::max(), 0x1p-126, 0x1p-149};
  return {53, std::numeric_limits<double>::max(), 0x1p-1022, 0x1p-1074};
}

/// All the values of a bool or integer type.
constexpr IntegerRange range_of(Type type) {
  if (type == Type::Bool) return {0, 1};
  const std::int64_t most = std::numeric_limits<std::int64_t>::max() >> (64 - 8 * size_of(type));
  return {-most - 1, most};
}

/// Rounds once, ties to even.
template <class Number>
constexpr double nearest(Number number, Type type) {
  return type == Type::Float32 ? double{static_cast<float>(number)} : static_cast<double>(number);
}

/// The order of numbers, with -0.0 below 0.0.
inline bool below(double a, double b) { return a < b || (a == b && std::signbit(a) && !std::signbit(b)); }

inline Scalar scalar_of(const ir::Literal& literal) {
  const auto* real = std::get_if<double>(&literal.value);
  return real ? Scalar{.real = *real} : Scalar{.integer = std::get<std::int64_t>(literal.value)};
}

inline Scalar element_of(const Array& array, std::int64_t index) {
  if (array.type == Type::Float64) [[likely]]
    return {.real = array.as<double>()[index]};
  return with_native_type(array.type, [&]<class T>(T) {
    if constexpr (std::is_floating_point_v<T>) {
      return Scalar{.real = array.as<T>()[index]};
    } else {
      return Scalar{.integer = array.as<T>()[index]};
    }
  });
}

inline void set_element(Array& array, std::int64_t index, Scalar value) {
  with_native_type(array.type, [&]<class T>(T) {
    array.as<T>()[index] = std::is_floating_point_v<T> ? static_cast<T>(value.real) : static_cast<T>(value.integer);
  });
}

}  // namespace plumbline::interp
