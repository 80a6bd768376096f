#pragma once

#include "fuzz/sweep/probe.h"
#include "ir/program.h"

namespace plumbline::fuzz::sweep {

/// Each operator, function and conversion of the language, in each mix of types that it takes, on all the edges at
/// which it has a meaning. Without `signed_modulo`, GTScript's `%` gets no negative operand.
[[nodiscard]] std::vector<Part> operations_of(ir::Language language, bool signed_modulo);

}  // namespace plumbline::fuzz::sweep
