// The parts of gt4py.next that generated programs have: what `--features` takes, and what a campaign counts.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace plumbline::fuzz::next {

struct Part {
  std::string_view name;
  int percent;             ///< Of the programs that may have what it needs, those that may have it.
  std::string_view needs;  ///< An earlier one, or nothing.
};

/// Float64 arithmetic, local names and a program with a domain are in any.
[[nodiscard]] const std::vector<Part>& all_parts();

[[nodiscard]] std::set<std::string> with_needs(std::set<std::string> parts);

struct PartFilter {
  std::set<std::string> included;  ///< Every program has all of these.
  std::set<std::string> excluded;  ///< No program has any of these.
};

}  // namespace plumbline::fuzz::next
