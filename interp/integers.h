// Bools and integers, which are the same in `ieee` and `exact`. What has no result throws `Fault`.
#pragma once

#include "interp/scalar.h"

namespace plumbline::interp {

/// For a comparison's operands that are ordered; `order` is negative, zero or positive.
constexpr bool compare(ir::BinaryOp op, int order) {
  switch (op) {
    case ir::BinaryOp::Less: return order < 0;
    case ir::BinaryOp::LessEqual: return order <= 0;
    case ir::BinaryOp::Greater: return order > 0;
    case ir::BinaryOp::GreaterEqual: return order >= 0;
    case ir::BinaryOp::Equal: return order == 0;
    default: return order != 0;
  }
}

/// Narrowing wraps, and bool is `!= 0`.
[[nodiscard]] std::int64_t wrap(std::int64_t value, ir::Type to);

/// Whether `value` has an integer part that `to` holds.
[[nodiscard]] bool fits(double value, ir::Type to);
[[noreturn]] void throw_unfit(double value, ir::Type to);

/// With the divisor's sign. `divisor` is not zero.
[[nodiscard]] std::int64_t floored_modulo(std::int64_t dividend, std::int64_t divisor);

/// Empty if it overflows int64. `exponent` is not negative.
[[nodiscard]] std::optional<std::int64_t> integer_power(std::int64_t base, std::int64_t exponent);

[[nodiscard]] std::int64_t integer_unary(ir::UnaryOp op, ir::Type type, std::int64_t x);
[[nodiscard]] std::int64_t integer_binary(ir::BinaryOp op, ir::Type type, std::int64_t a, std::int64_t b);

}  // namespace plumbline::interp
