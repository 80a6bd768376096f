#include "verify/judge/numbers.h"

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace plumbline::verify {

std::optional<double> ulps_between(const Number& a, const Number& b, Type type) {
  if (is_nan(a) || is_nan(b)) return std::nullopt;
  const auto rank = [&](const Number& x) -> long double {
    if (!is_float(type)) return widened(x);
    const double size = std::abs(std::get<double>(x));
    const std::int64_t steps = type == Type::Float32 ? std::bit_cast<std::int32_t>(static_cast<float>(size))
                                                     : std::bit_cast<std::int64_t>(size);
    return std::get<double>(x) < 0 ? -steps : steps;
  };
  return static_cast<double>(std::abs(rank(a) - rank(b)));
}

std::string spell(const Number& number, Type type) {
  if (const auto* integer = std::get_if<std::int64_t>(&number)) return std::to_string(*integer);
  const double value = std::get<double>(number);
  if (std::isnan(value)) return "nan";
  return type == Type::Float32 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

std::string spell_range(const Number& lo, const Number& hi, bool may_be_nan, Type type) {
  if (lo > hi) return "only nan";
  const std::string first = spell(lo, type), last = spell(hi, type);
  return (first == last ? "only " + first : fmt::format("{} to {}", first, last)) + (may_be_nan ? ", or nan" : "");
}

}  // namespace plumbline::verify
