#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace plumbline::fuzz::next {

/// Names that are free in Python, and mean something in C++, in GT4Py's IR, in DaCe or in SymPy.
inline constexpr std::array<std::string_view, 20> kOddNames{
    "double", "new", "auto", "long", "plus", "deref", "shift", "index",   "scan", "less",
    "max",    "pi",  "N",    "S",    "E",    "tmp",   "gtfn",  "backend", "_x",   "θ"};

/// The form that a name gives a program: one for C++'s keywords, one for the IR's built-ins, and none for a usual name.
[[nodiscard]] inline std::string form_of_name(const std::string& name) {
  const auto place = std::ranges::find(kOddNames, name) - kOddNames.begin();
  return place < 4 ? "name:keyword" : place < 10 ? "name:builtin" : place < std::ssize(kOddNames) ? "name:" + name : "";
}

}  // namespace plumbline::fuzz::next
