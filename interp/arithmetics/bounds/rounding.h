// One operation on two floats, rounded both ways. Which way the nearest float lies is a toss-up, so nothing branches on
// it.
#pragma once

#include <bit>

#include "interp/scalar.h"

namespace plumbline::interp {

/// How an operation's result is rounded.
struct Rounding {
  Type type;
  /// Down at `lo` and up at `hi`, which holds the true result and its rounding to any wider type. If false: to nearest.
  bool outward;
};

/// `near`, or if it is too low its neighbour above. It must be the float nearest to some number.
template <class Float>
Float raised(Float near, bool too_low) {
  const auto bits = std::bit_cast<std::conditional_t<sizeof(Float) == 4, std::int32_t, std::int64_t>>(near);
  const decltype(bits) step = too_low, sign = bits >> (8 * sizeof(Float) - 1);
  return std::bit_cast<Float>(bits + ((step ^ sign) - sign));
}

template <class Float, class Wide>
double round_up_to(Wide x) {
  const auto near = static_cast<Float>(x);
  return raised(near, near < x);
}

/// The least value of `type` that is not below `x`, and the greatest that is not above it.
inline double round_up(long double x, Type type) {
  return type == Type::Float32 ? round_up_to<float>(x) : round_up_to<double>(x);
}
inline double round_down(long double x, Type type) { return -round_up(-x, type); }

/// The float64 that is nearest to a result.
struct Nearest {
  double value;
  bool too_low, too_high;

  [[nodiscard]] Nearest operator-() const { return {-value, too_high, too_low}; }

  [[nodiscard]] double up(Rounding rounding) const {
    if (!rounding.outward) return nearest(value, rounding.type);
    const double above = raised(value, too_low);
    return rounding.type == Type::Float64 ? above : round_up_to<float>(above);
  }
  [[nodiscard]] double down(Rounding rounding) const { return -(-*this).up(rounding); }
};

/// Scales the operands of `excess`, whose result could underflow.
[[nodiscard]] double scaled_excess(double x, double y, double z);

/// A number with the sign of `x * y - z`, or NaN if two of them are infinite.
inline double excess(double x, double y, double z) {
  return std::abs(z) > 0x1p-900 ? std::fma(x, y, -z) : scaled_excess(x, y, z);
}

/// Taking the larger operand from the sum is exact, and rounding the other difference never turns a comparison round.
inline Nearest sum_of(double a, double b) {
  const double sum = a + b;
  return {sum, static_cast<bool>((sum - a < b) | (sum - b < a)), static_cast<bool>((sum - a > b) | (sum - b > a))};
}

/// For finite operands.
inline Nearest product_of(double a, double b) {
  const double product = a * b, rest = excess(a, b, product);
  return {product, rest > 0, rest < 0};
}

/// For finite operands, and a positive divisor.
inline Nearest quotient_of(double a, double b) {
  const double quotient = a / b, surplus = excess(quotient, b, a);
  return {quotient, surplus<0, surplus> 0};
}

}  // namespace plumbline::interp
