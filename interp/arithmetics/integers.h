// Bools and integers, which are the same in `ieee` and `exact`. What has no result throws `Fault`.
#pragma once

#include "interp/scalar.h"

namespace plumbline::interp {

/// For each comparison from `Less` on, a bit each for whether it holds of operands that are greater, equal and less.
inline constexpr int kOrdersThatHold[] = {0b001, 0b011, 0b100, 0b110, 0b010, 0b101};

/// For a comparison's operands that are ordered; `order` is negative, zero or positive.
constexpr bool compare(ir::BinaryOp op, int order) {
  const int orders = kOrdersThatHold[static_cast<int>(op) - static_cast<int>(ir::BinaryOp::Less)];
  return (orders >> ((order >= 0) + (order > 0)) & 1) != 0;
}

/// Narrowing wraps, and bool is `!= 0`.
[[nodiscard]] std::int64_t wrap(std::int64_t value, Type to);

/// Whether `value` has an integer part that `to` holds.
[[nodiscard]] bool fits(double value, Type to);
[[noreturn]] void throw_unfit(double value, Type to);

/// With the divisor's sign. `divisor` is not zero.
[[nodiscard]] std::int64_t floored_modulo(std::int64_t dividend, std::int64_t divisor);

/// Empty if it overflows int64. `exponent` is not negative.
[[nodiscard]] std::optional<std::int64_t> integer_power(std::int64_t base, std::int64_t exponent);

[[nodiscard]] std::int64_t integer_unary(ir::UnaryOp op, Type type, std::int64_t x);
[[nodiscard]] std::int64_t integer_binary(ir::BinaryOp op, Type type, std::int64_t a, std::int64_t b);

}  // namespace plumbline::interp
