#include "verify/project/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace plumbline::verify {
namespace {

template <class Map>
void overlay_map(Map& farther, const Map& nearer) {
  for (const auto& [key, value] : nearer) farther[key] = value;
}

}  // namespace

void Settings::overlay(const Settings& nearer) {
  include.insert(include.begin(), nearer.include.begin(), nearer.include.end());
  if (nearer.default_real) default_real = nearer.default_real;
  bare_macros.insert(nearer.bare_macros.begin(), nearer.bare_macros.end());
  if (nearer.domain) domain = nearer.domain;
  if (nearer.origins && (nearer.origins->all || !origins)) origins = nearer.origins;
  if (nearer.origins) overlay_map(origins->by_field, nearer.origins->by_field);
  if (nearer.layout.axes.contains("")) layout.axes.clear();
  overlay_map(externals, nearer.externals);
  overlay_map(constants, nearer.constants);
  overlay_map(ranges, nearer.ranges);
  overlay_map(values, nearer.values);
  overlay_map(layout.variables, nearer.layout.variables);
  overlay_map(layout.dimensions, nearer.layout.dimensions);
  overlay_map(layout.axes, nearer.layout.axes);
  overlay_map(layout.selected, nearer.layout.selected);
  if (!nearer.layout.savepoint.empty()) layout.savepoint = nearer.layout.savepoint;
  if (!nearer.layout.actual_savepoint.empty()) layout.actual_savepoint = nearer.layout.actual_savepoint;
  overlay_map(dimensions, nearer.dimensions);
  parameters.insert(nearer.parameters.begin(), nearer.parameters.end());
  names.insert(names.end(), nearer.names.begin(), nearer.names.end());
}

std::optional<std::string> fault_in_axes(const std::string& text) {
  std::string sorted = text;
  std::ranges::sort(sorted);
  if (!text.empty() && std::ranges::includes(std::string_view("IJK"), sorted)) return std::nullopt;
  return fmt::format("takes the letters I, J and K in the file's order, as in `KJI`, not `{}`", text);
}

std::optional<std::string> fault_in_dimension(const std::string& text) {
  if (text.size() == 1 && text.find_first_of("IJK0123456789") == 0) return std::nullopt;
  return fmt::format("takes I, J, K or the number of a data dimension, not `{}`", text);
}

}  // namespace plumbline::verify
