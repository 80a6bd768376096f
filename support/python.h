// Where the parts that are written in Python are, and what runs them.
#pragma once

#include <filesystem>
#include <string>

namespace plumbline {

/// The folder of the package `plumbline` that came with this program.
[[nodiscard]] std::filesystem::path python_package();

/// `python`, else `$PLUMBLINE_PYTHON`, else the checkout's own, else `python3`. An environment's folder stands for its
/// interpreter.
[[nodiscard]] std::string python_interpreter(std::string python = "");

}  // namespace plumbline
