#include "verify/project/variables.h"

#include <charconv>
#include <cmath>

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

void add_given_numbers(const data::Parameters& parameters, const data::DataLayout& layout, data::Npz& inputs) {
  for (const data::Parameter& parameter : parameters) {
    const auto stored = layout.variables.find(parameter.name);
    if (stored == layout.variables.end() || inputs.arrays.contains(parameter.name)) continue;
    const char* const end = stored->second.data() + stored->second.size();
    Array number = Array::zeros(Type::Float64, {});
    const auto read = std::from_chars(stored->second.data(), end, number.as<double>()[0]);
    if (read.ec != std::errc() || read.ptr != end || !std::isfinite(number.as<double>()[0])) continue;
    try {
      inputs.arrays[parameter.name] = data::converted(number, parameter.type, nullptr);
      inputs.unusable.erase(parameter.name);
    } catch (const data::Unusable& reason) {
      inputs.unusable[parameter.name] = reason.what();
    }
  }
}

}  // namespace plumbline::verify
