#pragma once

#include "fuzz/sweep/probe.h"

namespace plumbline::fuzz::sweep {

/// Ways to write GTScript that give the same tree for us, and need not for another compiler.
[[nodiscard]] std::vector<Part> spellings();

/// The parameters that any of them may name, as in `x: Field[np.float64]`.
[[nodiscard]] const std::vector<std::string>& common_parameters();

}  // namespace plumbline::fuzz::sweep
