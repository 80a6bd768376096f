#include "fuzz/fortran/generator/sample.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <random>

#include "fuzz/fortran/generator/declarations.h"
#include "fuzz/fortran/generator/statements.h"
#include "fuzz/fortran/outline.h"

namespace plumbline::fuzz::fortran {
namespace {

/// Swarm testing: a routine draws on a random part of the language, so that each part gets routines full of it.
Hazards any_swarm(const HazardFilter& filter) {
  Hazards wanted = filter.included, enabled;
  for (const HazardEntry& entry : all_hazards()) {
    if (entry.needs && wanted.contains(entry.hazard)) wanted.insert(*entry.needs);
  }
  const int density = one_of({50, 100});
  for (const HazardEntry& entry : all_hazards()) {
    if (filter.excluded.contains(entry.hazard) || (entry.needs && !enabled.contains(*entry.needs))) continue;
    if (wanted.contains(entry.hazard) || chance(entry.needs ? entry.percent : entry.percent * density / 100))
      enabled.insert(entry.hazard);
  }
  return enabled;
}

/// Reals are multiples of 1/4, so that short sums and products are exact and comparisons often tie.
Array any_input(const Variable& variable) {
  constexpr Type kTypes[] = {Type::Float64, Type::Float32, Type::Int32, Type::Bool};
  const Shape shape = variable.shape();
  Array array = Array::zeros(kTypes[static_cast<std::size_t>(variable.sort)], {shape.begin(), shape.end()});
  std::mt19937_64 random(generator::any_bits());
  const auto within = [&](Range range) { return range.least + static_cast<int>(random() % range.length()); };
  for (std::int64_t at = 0; at < array.size(); ++at) {
    switch (variable.sort) {
      case Sort::Double: array.as<double>()[at] = within({-8, 8}) / 4.0; break;
      case Sort::Single: array.as<float>()[at] = static_cast<float>(within({-8, 8})) / 4; break;
      case Sort::Logical: array.bytes[at] = static_cast<std::byte>(within({0, 1})); break;
      case Sort::Integer:
        array.as<std::int32_t>()[at] = within(variable.role == Role::Data ? Range{-5, 7} : variable.values);
    }
  }
  for (int at = 0; variable.role == Role::Permutation && at < array.size(); ++at) {
    const std::span<std::int32_t> order = array.as<std::int32_t>();
    order[at] = at + 1;
    std::swap(order[at], order[within({0, at})]);
  }
  return array;
}

Lines module_text(const Module& module, const Scope& kernel) {
  const std::string kind = one_of({"kind(1.0d0)", "selected_real_kind(15)", "8"});
  Lines lines{std::string("module ") + kModuleName, "  implicit none", "  integer, parameter :: wp = " + kind};
  for (const auto& [name, components] : module.types) {
    append(lines, {"type :: " + name}, 1);
    append(lines, components, 2);
    append(lines, {"end type " + name}, 1);
  }
  append(lines, module.declarations, 1);
  lines.emplace_back("contains");
  append(lines, module.procedures, 1);
  std::vector<std::string> names;
  for (const Variable& dummy : kernel.dummies) names.push_back(dummy.name);
  append(lines,
         kernel.text(fill("subroutine {}({})", {kKernelName, listed(names)}), fill("end subroutine {}", {kKernelName})),
         1);
  lines.push_back(std::string("end module ") + kModuleName);
  return lines;
}

}  // namespace

Sample any_sample(const HazardFilter& filter, int statements) {
  const Hazards swarm = any_swarm(filter);
  const bool has_suffixes = swarm.contains(Hazard::KindSuffix);
  Module module{swarm};
  Scope kernel{.module = module, .statements_left = between((statements + 1) / 2, statements)};
  kernel.spells_sizes = chance(75);
  const int size = between(4, 7);
  add_size(kernel, "n", size);
  if (chance(45)) add_size(kernel, "m", between(3, size - 1));
  while (kernel.statements_left > 0) write_statement(kernel);
  show_watched(kernel);

  Sample sample{.hazards = module.used};
  for (const std::string& line : module_text(module, kernel)) sample.text += folded(line);
  if (!has_suffixes) boost::replace_all(sample.text, "_wp", "d0");
  if (sample.text.find("_wp") != std::string::npos) sample.hazards.insert(Hazard::KindSuffix);
  for (const Variable& dummy : kernel.dummies) {
    // One of a derived type has no storage but its components'.
    if (!dummy.storage.empty()) sample.inputs[dummy.name] = any_input(dummy);
  }
  for (const auto& [name, variable] : module.state) sample.inputs[name] = any_input(variable);
  return sample;
}

}  // namespace plumbline::fuzz::fortran
