#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "verify/inputs.h"

namespace plumbline::verify {
namespace {

constexpr std::string_view kKinds[] = {"", ":rising", ":falling", ":whole"};

std::optional<double> read_end(std::string_view text) {
  if (text == "True" || text == "False") return text == "True";
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_whole_text = error == std::errc() && end == text.data() + text.size();
  return is_whole_text && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

}  // namespace

ValueRange usual_range(const ir::Field& field) {
  const bool scalar = field.role == ir::Role::Scalar;
  if (field.type == Type::Bool) return {scalar ? 1.0 : 0.0, 1};
  return scalar ? ValueRange{0.25, 0.25} : ValueRange{0.5, 1.5};
}

ValueRange usual_range_in_routine(const ir::Field& field) {
  if (field.type == Type::Bool) return {field.data_dims.empty() ? 1.0 : 0.0, 1};
  return is_float(field.type) ? ValueRange{0.5, 1.5} : ValueRange{1, 4};
}

std::string spell(const ValueRange& range) {
  if (range.lo == range.hi) return fmt::format("{}", range.lo);
  return fmt::format("{}:{}{}", range.lo, range.hi, kKinds[static_cast<std::size_t>(range.kind)]);
}

std::optional<ValueRange> parse_range(std::string_view text) {
  std::size_t kind = std::size(kKinds) - 1;
  while (!text.ends_with(kKinds[kind])) --kind;
  text.remove_suffix(kKinds[kind].size());
  const std::size_t colon = text.find(':');
  const std::optional<double> lo = read_end(text.substr(0, colon));
  const std::optional<double> hi = colon == std::string_view::npos ? lo : read_end(text.substr(colon + 1));
  if (!lo || !hi || *lo > *hi) return std::nullopt;
  return ValueRange{*lo, *hi, static_cast<ValueRange::Kind>(kind)};
}

}  // namespace plumbline::verify
