#include "verify/project/variables.h"

#include <fmt/format.h>

#include "data/axes.h"

namespace plumbline::verify {

bool covers(std::string_view pattern, std::string_view parameter) {
  return pattern.ends_with('*') ? parameter.starts_with(pattern.substr(0, pattern.size() - 1)) : pattern == parameter;
}

void expand_patterns(const data::Parameters& parameters, data::DataLayout& layout) {
  const auto is_pattern = [](const auto& entry) { return entry.first.ends_with('*'); };
  std::vector<std::pair<std::string, std::string>> patterns;
  std::ranges::copy_if(layout.variables, std::back_inserter(patterns), is_pattern);
  std::erase_if(layout.variables, is_pattern);
  std::ranges::sort(patterns, std::greater(), [](const auto& entry) { return entry.first.size(); });
  for (const auto& [pattern, stored] : patterns) {
    for (const data::Parameter& parameter : parameters) {
      if (!covers(pattern, parameter.name)) continue;
      std::string own = stored;
      if (own.ends_with('*')) own.replace(own.size() - 1, 1, parameter.name.substr(pattern.size() - 1));
      layout.variables.try_emplace(parameter.name, own);
    }
  }
}

Arrays given_values(const data::Parameters& parameters, const std::map<std::string, double>& values) {
  Arrays given;
  // In this order a name comes after each pattern that covers it.
  for (const auto& [pattern, value] : values) {
    for (const data::Parameter& parameter : parameters) {
      if (!covers(pattern, parameter.name)) continue;
      Array number = Array::zeros(Type::Float64, {});
      number.as<double>()[0] = parameter.type == Type::Float32 ? static_cast<float>(value) : value;
      try {
        given[parameter.name] = data::converted(number, parameter.type, nullptr);
      } catch (const data::Unusable&) {
        throw usage_error(
            fmt::format("`--value` gives `{}` {}, which is no {}", parameter.name, value, name_of(parameter.type)));
      }
    }
  }
  return given;
}

}  // namespace plumbline::verify
