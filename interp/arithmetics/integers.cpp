#include "interp/arithmetics/integers.h"

#include <fmt/format.h>

#include "interp/stop.h"
#include "ir/spelling.h"

namespace plumbline::interp {
namespace {

using ir::BinaryOp;

constexpr const char* kGuardIt = "guard it with `if`; `x if c else y`, `and` and `or` guard nothing";

[[noreturn]] void throw_overflow(const std::string& operation, Type type) {
  throw Fault{fmt::format("integer overflow: {} does not fit {}", operation, name_of(type)),
              "compute it in a wider integer type, or in floats", "integer-overflow"};
}

[[noreturn]] void throw_overflow(BinaryOp op, std::int64_t a, std::int64_t b, Type type) {
  throw_overflow(fmt::format("{} {} {}", a, ir::spelling_of(op), b), type);
}

[[noreturn]] void throw_division_by_zero(BinaryOp op, std::int64_t a) {
  throw Fault{fmt::format("integer division by zero: {} {} 0", a, ir::spelling_of(op)), kGuardIt, "division-by-zero"};
}

[[noreturn]] void throw_negative_power(std::int64_t a, std::int64_t b) {
  throw Fault{fmt::format("an integer to a negative power is unspecified: {} ** {}", a, b),
              "convert the base with `float(x)`", "negative-power"};
}

/// Empty if it overflows int64.
inline std::optional<std::int64_t> arithmetic(BinaryOp op, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  switch (op) {
    case BinaryOp::Add: return __builtin_add_overflow(a, b, &result) ? std::nullopt : std::optional{result};
    case BinaryOp::Subtract: return __builtin_sub_overflow(a, b, &result) ? std::nullopt : std::optional{result};
    case BinaryOp::Multiply: return __builtin_mul_overflow(a, b, &result) ? std::nullopt : std::optional{result};
    case BinaryOp::Divide:
      if (b == 0) throw_division_by_zero(op, a);
      return a == INT64_MIN && b == -1 ? std::nullopt : std::optional{a / b};
    case BinaryOp::Modulo:
      if (b == 0) throw_division_by_zero(op, a);
      return floored_modulo(a, b);
    case BinaryOp::Power:
      if (b < 0) throw_negative_power(a, b);
      return integer_power(a, b);
    case BinaryOp::Min:
    case BinaryOp::And: return std::min(a, b);
    case BinaryOp::Max:
    case BinaryOp::Or: return std::max(a, b);
    default: throw std::logic_error("not an operation on integers");
  }
}

}  // namespace

std::int64_t wrap(std::int64_t value, Type to) {
  return with_native_type(to, [&]<class T>(T) { return static_cast<std::int64_t>(static_cast<T>(value)); });
}

bool fits(double value, Type to) {
  const auto least = static_cast<double>(range_of(to).lo);
  return std::trunc(value) >= least && value < -least;
}

void throw_unfit(double value, Type to) {
  throw Fault{fmt::format("{} cannot be converted to {}", value, name_of(to)),
              fmt::format("clamp it with `min` and `max`, or {}", kGuardIt), "conversion-out-of-range"};
}

std::int64_t floored_modulo(std::int64_t dividend, std::int64_t divisor) {
  const std::int64_t rest = divisor == -1 ? 0 : dividend % divisor;
  return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

std::optional<std::int64_t> integer_power(std::int64_t base, std::int64_t exponent) {
  if (base >= -1 && base <= 1) return exponent == 0 ? 1 : exponent % 2 == 0 ? base * base : base;
  std::int64_t result = 1;
  for (; exponent > 0; --exponent) {
    if (__builtin_mul_overflow(result, base, &result)) return std::nullopt;
  }
  return result;
}

std::int64_t integer_unary(ir::UnaryOp op, Type type, std::int64_t x) {
  if (op == ir::UnaryOp::Not) return x == 0;
  if (op != ir::UnaryOp::Negate && (op != ir::UnaryOp::Abs || x >= 0)) return x;
  if (x == range_of(type).lo) throw_overflow(fmt::format("{}({})", ir::spelling_of(op), x), type);
  return -x;
}

std::int64_t integer_binary(BinaryOp op, Type type, std::int64_t a, std::int64_t b) {
  if (ir::is_comparison(op)) return compare(op, (a > b) - (a < b));
  const std::optional<std::int64_t> result = arithmetic(op, a, b);
  if (result && *result >= range_of(type).lo && *result <= range_of(type).hi) return *result;
  throw_overflow(op, a, b, type);
}

}  // namespace plumbline::interp
