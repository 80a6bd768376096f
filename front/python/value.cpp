#include "front/python/value.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "front/python/errors.h"

namespace plumbline::front {
namespace {

constexpr std::int64_t kLeast = std::numeric_limits<std::int64_t>::min();

[[noreturn]] void cannot_apply(std::string_view op, const SourcePos& pos) {
  cannot_evaluate(pos, fmt::format("Plumbline does not evaluate `{}` on these values", op));
}

[[noreturn]] void overflows(const SourcePos& pos) { cannot_evaluate(pos, "this number does not fit its type"); }

/// NumPy's promotion, in which a Python number gives way to a NumPy scalar of its own kind.
DType common_type(DType a, DType b) {
  if (a.python && b.python) return {promote(promote(a.type, b.type), Type::Int64), true};
  if (a.python) std::swap(a, b);
  if (b.python && (is_float(a.type) || (is_integer(a.type) && !is_float(b.type)))) return a;
  const auto [low, high] = std::minmax(a.type, b.type);
  return {high == Type::Float32 && (low == Type::Int32 || low == Type::Int64) ? Type::Float64 : high};
}

std::int64_t integer_power(std::int64_t base, std::int64_t exponent, const SourcePos& pos) {
  if (base >= -1 && base <= 1 && exponent > 2) exponent = 2 - exponent % 2;
  std::int64_t result = 1;
  for (; exponent > 0; --exponent) {
    if (__builtin_mul_overflow(result, base, &result)) overflows(pos);
  }
  return result;
}

std::int64_t on_integers(std::string_view op, std::int64_t a, std::int64_t b, const SourcePos& pos) {
  std::int64_t result = 0;
  if (op == "+" || op == "-" || op == "*") {
    const bool overflow = op == "+"   ? __builtin_add_overflow(a, b, &result)
                          : op == "-" ? __builtin_sub_overflow(a, b, &result)
                                      : __builtin_mul_overflow(a, b, &result);
    if (overflow) overflows(pos);
    return result;
  }
  if (op == "//" || op == "%") {
    if (b == 0) cannot_evaluate(pos, "this divides by zero");
    if (a == kLeast && b == -1) overflows(pos);
    const bool adjust = a % b != 0 && (a < 0) != (b < 0);
    return op == "//" ? a / b - adjust : a % b + (adjust ? b : 0);
  }
  if (op == "&") return a & b;
  if (op == "|") return a | b;
  if (op == "^") return a ^ b;
  if (op == "**" && b >= 0) return integer_power(a, b, pos);
  if (op == "<<" && b >= 0) return on_integers("*", a, integer_power(2, b, pos), pos);
  if (op == ">>" && b >= 0) return a >> std::min<std::int64_t>(b, 63);
  cannot_apply(op, pos);
}

template <class Float>
Float on_floats(std::string_view op, Float a, Float b, const SourcePos& pos) {
  if (op == "+") return a + b;
  if (op == "-") return a - b;
  if (op == "*") return a * b;
  if (op == "**") {
    const Float power = std::pow(a, b);
    if (std::isfinite(a) && std::isfinite(b) && !std::isfinite(power)) cannot_evaluate(pos, "this power is not finite");
    return power;
  }
  if (op != "/" && op != "%" && op != "//") cannot_apply(op, pos);
  if (b == 0) cannot_evaluate(pos, "this divides by zero");
  if (op == "/") return a / b;
  const Float remainder = std::fmod(a, b);
  const bool adjust = remainder != 0 && (remainder < 0) != (b < 0);
  if (op == "%") return remainder == 0 ? std::copysign(Float{0}, b) : remainder + (adjust ? b : 0);
  const Float quotient = std::round((a - remainder) / b) - (adjust ? 1 : 0);
  return quotient == 0 ? std::copysign(Float{0}, a / b) : quotient;
}

template <class Operand>
std::optional<bool> compare(std::string_view op, Operand a, Operand b) {
  if (op == "==" || op == "!=") return (a == b) == (op == "==");
  if (op == "<" || op == ">") return op == "<" ? a < b : a > b;
  if (op == "<=" || op == ">=") return op == "<=" ? a <= b : a >= b;
  return std::nullopt;
}

/// Whether a Python integer would lose digits as a float. Python compares and divides such ones exactly.
bool is_beyond_floats(Number number) {
  const double real = number.as_double();
  return !is_float(number.dtype.type) && (real >= 0x1p63 || static_cast<std::int64_t>(real) != number.integer);
}

/// Python's own comparison of an integer that no float holds with a float.
std::optional<bool> compare_exactly(std::string_view op, Number a, Number b) {
  if (a.as_double() != b.as_double()) return compare(op, a.as_double(), b.as_double());
  if (a.as_double() >= 0x1p63) return compare(op, is_float(a.dtype.type), is_float(b.dtype.type));
  const auto whole = [](Number x) { return is_float(x.dtype.type) ? static_cast<std::int64_t>(x.real) : x.integer; };
  return compare(op, whole(a), whole(b));
}

Number on_numbers(std::string_view op, Number a, Number b, const SourcePos& pos) {
  DType dtype = common_type(a.dtype, b.dtype);
  if (dtype.python && (is_beyond_floats(a) || is_beyond_floats(b))) {
    if (const auto holds = is_float(dtype.type) ? compare_exactly(op, a, b) : std::nullopt) return python_bool(*holds);
    if (op == "/" && !is_float(dtype.type))
      cannot_evaluate(pos, "Plumbline does not divide integers that no float holds");
  }
  const bool fractional = op == "/" || (op == "**" && dtype.python && b.as_double() < 0);
  if (fractional && !is_float(dtype.type)) dtype.type = Type::Float64;
  if (is_float(dtype.type)) a = converted(a, dtype, pos), b = converted(b, dtype, pos);
  if (const auto holds = is_float(dtype.type) ? compare(op, a.real, b.real) : compare(op, a.integer, b.integer)) {
    return {{Type::Bool, dtype.python}, *holds};
  }
  if (dtype.type == Type::Float64) return {dtype, 0, on_floats(op, a.real, b.real, pos)};
  if (dtype.type == Type::Float32) {
    return {dtype, 0, on_floats(op, static_cast<float>(a.real), static_cast<float>(b.real), pos)};
  }
  const bool logical = op == "&" || op == "|" || op == "^";
  if (dtype.type == Type::Bool && !logical && op != "+" && op != "*") cannot_apply(op, pos);
  if (logical && a.dtype.type == Type::Bool && b.dtype.type == Type::Bool) dtype.type = Type::Bool;
  return converted(python_int(on_integers(op, a.integer, b.integer, pos)), dtype, pos);
}

/// Digits, perhaps with single underscores between them and a base before them.
Number integer_of(const Node& literal, std::string_view digits, int base, bool negative) {
  std::uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), magnitude, base);
  if (error == std::errc::invalid_argument || end != digits.data() + digits.size() ||
      (base == 10 && digits.starts_with('0') && magnitude != 0)) {
    illegal(literal.pos, "syntax", "this is not a real number as Python writes them",
            "write it like `12`, `0.5` or `1.0e-3`, without a suffix, a leading zero or a `d` exponent");
  }
  if (error != std::errc{} || magnitude > (std::uint64_t{1} << 63) - (negative ? 0 : 1)) {
    illegal(literal.pos, "literal-range", "this integer does not fit int64", "write it as a float");
  }
  return python_int(static_cast<std::int64_t>(negative ? 0 - magnitude : magnitude));
}

/// `from_chars` leaves it open which way a number left the range of a double.
bool is_huge(std::string_view digits) {
  const std::size_t mark = std::min(digits.find_first_of("eE"), digits.size());
  const std::string_view mantissa = digits.substr(0, mark);
  const auto point = static_cast<double>(std::min(mantissa.find('.'), mark));
  const double exponent = mark < digits.size() ? std::atof(std::string(digits.substr(mark + 1)).c_str()) : 0;
  return point - static_cast<double>(mantissa.find_first_not_of("0.")) + exponent > 0;
}

}  // namespace

void cannot_evaluate(const SourcePos& pos, std::string_view why) { unreadable(pos, "unknown-constant", why, ""); }

void require_known(const Value& value, const SourcePos& pos) {
  const auto* symbol = value.as<Symbol>();
  if (!symbol || symbol->path.starts_with("gtscript") || symbol->path.starts_with("builtins.")) return;
  unreadable(pos, "imported-name",
             fmt::format("`{}` comes from the module `{}`, which Plumbline does not find or read", symbol->spelled,
                         symbol->path.substr(0, symbol->path.rfind('.'))),
             fmt::format("give the folder that holds the module with `-I`, or a constant or a type with `-D {}=VALUE`",
                         symbol->spelled));
}

Number number_of(const Node& literal) {
  std::string text = literal.text;
  std::erase(text, '_');
  const bool negative = text.starts_with('-');
  const std::string_view digits = std::string_view(text).substr(negative);
  if (digits.size() > 1 && digits[0] == '0') {
    const std::size_t prefix = std::string_view("bBoOxX").find(digits[1]);
    constexpr int kBases[] = {2, 8, 16};
    if (prefix != std::string_view::npos) return integer_of(literal, digits.substr(2), kBases[prefix / 2], negative);
  }
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (digits.find_first_of(".eE") == std::string_view::npos || end != digits.data() + digits.size()) {
    return integer_of(literal, digits, 10, negative);
  }
  if (error != std::errc{}) value = is_huge(digits) ? std::numeric_limits<double>::infinity() : 0.0;
  return python_float(negative ? -value : value);
}

Number converted(Number number, DType dtype, const SourcePos& pos) {
  const double real = number.as_double();
  if (dtype.type == Type::Bool) return {dtype, real != 0};
  // NumPy rounds its own integers once, and Python's by way of a double.
  if (dtype.type == Type::Float32 && number.dtype == DType{Type::Int64})
    return {dtype, 0, static_cast<float>(number.integer)};
  if (is_float(dtype.type)) return {dtype, 0, dtype.type == Type::Float32 ? double{static_cast<float>(real)} : real};
  if (is_float(number.dtype.type)) {
    if (!(real >= -0x1p63 && real < 0x1p63)) overflows(pos);
    number.integer = static_cast<std::int64_t>(real);
  }
  const std::int64_t sign = number.integer >> (8 * size_of(dtype.type) - 1);
  if (sign != 0 && sign != -1) overflows(pos);
  return {dtype, number.integer};
}

bool truth_of(const Value& value, const SourcePos& pos) {
  require_known(value, pos);
  if (const auto* number = value.as<Number>()) return number->as_double() != 0;
  if (const auto* text = value.as<std::string>()) return !text->empty();
  if (const auto* sequence = value.as<Sequence>()) return !(*sequence)->empty();
  if (value.as<Dictionary>()) cannot_evaluate(pos, "Plumbline does not test a dictionary for truth");
  return !value.as<None>();
}

Value apply(std::string_view op, const Value& operand, const SourcePos& pos) {
  if (op == "not") return {python_bool(!truth_of(operand, pos))};
  require_known(operand, pos);
  const auto* number = operand.as<Number>();
  if (!number || (number->dtype == DType{Type::Bool})) cannot_apply(op, pos);
  if (op == "~") return {on_numbers("^", *number, python_int(-1), pos)};
  return {on_numbers("*", *number, python_int(op == "-" ? -1 : 1), pos)};
}

Value apply(std::string_view op, const Value& lhs, const Value& rhs, const SourcePos& pos) {
  require_known(lhs, pos);
  require_known(rhs, pos);
  const auto *a = lhs.as<Number>(), *b = rhs.as<Number>();
  if ((op == "in" || op == "not in") && rhs.as<Sequence>()) {
    const auto equal = [&](const Value& member) { return are_equal(lhs, member, pos); };
    return {
        python_bool(std::any_of((*rhs.as<Sequence>())->begin(), (*rhs.as<Sequence>())->end(), equal) == (op == "in"))};
  }
  if ((op == "is" || op == "is not") && (!b || b->dtype.type == Type::Bool) && !rhs.as<Sequence>() &&
      !rhs.as<Dictionary>()) {
    return {python_bool((lhs == rhs) == (op == "is"))};
  }
  if (a && b) return {on_numbers(op, *a, *b, pos)};
  if ((op == "==" || op == "!=") && !lhs.as<Sequence>() && !lhs.as<Dictionary>()) {
    return {python_bool((lhs == rhs) == (op == "=="))};
  }
  if (op == "+" && a && rhs.as<Position>()) return apply(op, rhs, lhs, pos);
  if ((op == "+" || op == "-") && lhs.as<Position>() && b && is_integer(b->dtype.type)) {
    Position position = *lhs.as<Position>();
    position.offset = on_integers(op, position.offset, b->integer, pos);
    return {position};
  }
  cannot_apply(op, pos);
}

bool are_equal(const Value& lhs, const Value& rhs, const SourcePos& pos) {
  return truth_of(apply("==", lhs, rhs, pos), pos);
}

}  // namespace plumbline::front
