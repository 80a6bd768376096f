#pragma once

#include <array>
#include <string_view>

namespace plumbline::fuzz::next {

/// Names that are free in Python, and mean something in C++, in GT4Py's IR, in DaCe or in SymPy.
inline constexpr std::array<std::string_view, 20> kOddNames{
    "double", "new", "auto", "long", "plus", "deref", "shift", "index",   "scan", "less",
    "max",    "pi",  "N",    "S",    "E",    "tmp",   "gtfn",  "backend", "_x",   "θ"};

}  // namespace plumbline::fuzz::next
