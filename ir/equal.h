#pragma once

#include <optional>
#include <string>

#include "ir/program.h"

namespace plumbline::ir {

/// Where two programs first differ, in words; nothing if they have the same structure.
/// What text cannot keep does not count: positions, the names and order of temporaries, unused temporaries,
/// computations without blocks, whether a cast is spelled out, whether a minus sign belongs to its literal, and which
/// NaN a NaN is.
[[nodiscard]] std::optional<std::string> first_difference(const Program& a, const Program& b);

[[nodiscard]] inline bool equal(const Program& a, const Program& b) { return !first_difference(a, b); }

}  // namespace plumbline::ir
