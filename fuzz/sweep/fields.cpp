#include "fuzz/sweep/fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fuzz/sweep/text.h"

namespace plumbline::fuzz::sweep {
namespace {

/// What an output holds before the run. Few results are this.
constexpr Exact kUnwritten = 77;

bool body_has(const Probe& probe, const char* word) {
  return std::ranges::any_of(probe.body, [&](const std::string& line) { return line.find(word) != std::string::npos; });
}

bool are_same(const std::vector<Exact>& a, const std::vector<Exact>& b) {
  return std::ranges::equal(a, b, [](Exact x, Exact y) {
    return std::signbit(x) == std::signbit(y) && (x == y || (std::isnan(x) && std::isnan(y)));
  });
}

}  // namespace

bool has_computation(const Probe& probe) { return body_has(probe, "computation("); }

Fields::Fields(const Part& probes, bool layered) {
  for (const Probe& probe : probes) {
    if (!probe.operands.empty()) points_ = std::max(points_, std::ssize(probe.operands.front().values));
    const bool is_vector = body_has(probe, "$v");
    const Place result = results_.emplace_back(
        place_for({probe.result, {kUnwritten}}, true, layered && !is_vector && !has_computation(probe)));
    if (is_vector) fields_[result.field].layers.resize(3, {kUnwritten});
    std::vector<std::pair<std::string, std::string>> names{
        {"$r", text_of(result)}, {"$v", text_of(result)}, {"#", std::to_string(bodies_.size())}};
    for (const Column& operand : probe.operands)
      names.emplace_back(&operand == probe.operands.data() ? "$a" : "$b", text_of(place_for(operand, false, layered)));
    for (std::string& line : bodies_.emplace_back(probe.body)) {
      for (const auto& [mark, name] : names) line = replaced(line, mark, name);
    }
  }
}

Fields::Place Fields::place_for(Column column, bool is_output, bool in_stack) {
  for (std::size_t n = 0; n < fields_.size(); ++n) {
    Field& field = fields_[n];
    if (field.type != column.type || field.is_output != is_output || field.is_stack != in_stack) continue;
    for (std::size_t layer = 0; !is_output && layer < field.layers.size(); ++layer) {
      if (are_same(field.layers[layer], column.values)) return {n, layer};
    }
    if (!in_stack) continue;
    field.layers.push_back(std::move(column.values));
    return {n, field.layers.size() - 1};
  }
  fields_.push_back({fmt::format("{}{}", is_output ? "out" : "in", fields_.size()),
                     column.type,
                     is_output,
                     in_stack,
                     {std::move(column.values)}});
  return {fields_.size() - 1, 0};
}

std::string Fields::text_of(Place place) const {
  const Field& field = fields_[place.field];
  return field.is_stack ? fmt::format("{}[0, 0, 0][{}]", field.name, place.layer) : field.name;
}

std::vector<Written::Output> Fields::outputs() const {
  std::vector<Written::Output> outputs;
  for (const Place& place : results_) {
    const Field& field = fields_[place.field];
    outputs.push_back(
        {field.name, static_cast<std::int64_t>(place.layer), field.is_stack ? std::ssize(field.layers) : 1});
  }
  return outputs;
}

Arrays Fields::arrays(const std::vector<std::int64_t>& shape) const {
  Arrays arrays;
  for (const Field& field : fields_) {
    std::vector<std::int64_t> own = shape;
    if (field.is_stack || field.layers.size() > 1) own.push_back(std::ssize(field.layers));
    Array& array = arrays[field.name] = Array::zeros(field.type, own);
    with_native_type(field.type, [&]<class T>(T) {
      std::size_t at = 0;
      for (T& element : array.as<T>()) {
        const std::vector<Exact>& layer = field.layers[at % field.layers.size()];
        element = static_cast<T>(layer[at++ / field.layers.size() % layer.size()]);
      }
    });
  }
  return arrays;
}

}  // namespace plumbline::fuzz::sweep
