#include "verify/numbers.h"

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace plumbline::verify {

std::optional<double> ulps_between(const Number& a, const Number& b, ir::Type type) {
  if (is_nan(a) || is_nan(b)) return std::nullopt;
  const auto rank = [&](const Number& x) -> long double {
    if (!ir::is_float(type)) return widened(x);
    const double size = std::abs(std::get<double>(x));
    const std::int64_t steps = type == ir::Type::Float32 ? std::bit_cast<std::int32_t>(static_cast<float>(size))
                                                         : std::bit_cast<std::int64_t>(size);
    return std::get<double>(x) < 0 ? -steps : steps;
  };
  return static_cast<double>(std::abs(rank(a) - rank(b)));
}

std::string spell(const Number& number, ir::Type type) {
  if (const auto* integer = std::get_if<std::int64_t>(&number)) return std::to_string(*integer);
  const double value = std::get<double>(number);
  if (std::isnan(value)) return "nan";
  return type == ir::Type::Float32 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

std::string spell(const ir::Field& field, const interp::Element& element) {
  std::vector<std::string> parts;
  if (field.axes.i) parts.push_back(fmt::format("i={}", element.point.i));
  if (field.axes.j) parts.push_back(fmt::format("j={}", element.point.j));
  if (field.axes.k) parts.push_back(fmt::format("k={}", element.point.k));
  std::string text = field.name;
  if (!parts.empty()) text += fmt::format("({})", fmt::join(parts, ", "));
  if (!element.indices.empty()) text += fmt::format("[{}]", fmt::join(element.indices, ", "));
  return text;
}

std::string spell_range(const Number& lo, const Number& hi, bool may_be_nan, ir::Type type) {
  if (lo > hi) return "only nan";
  const std::string first = spell(lo, type), last = spell(hi, type);
  return (first == last ? "only " + first : fmt::format("{} to {}", first, last)) + (may_be_nan ? ", or nan" : "");
}

interp::Element element_at(const ir::Field& field, ir::FieldId id, const ir::Argument& argument, std::int64_t index) {
  std::size_t axis = argument.array.shape.size();
  const auto take = [&] {
    const std::int64_t length = argument.array.shape[--axis];
    return std::exchange(index, index / length) % length;
  };
  interp::Element element{id, {}, field.data_dims};
  for (auto at = element.indices.rbegin(); at != element.indices.rend(); ++at) *at = take();
  if (field.axes.k) element.point.k = take() - argument.origin.k;
  if (field.axes.j) element.point.j = take() - argument.origin.j;
  if (field.axes.i) element.point.i = take() - argument.origin.i;
  return element;
}

}  // namespace plumbline::verify
