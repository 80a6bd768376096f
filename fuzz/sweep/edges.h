// The values at which operations go wrong.
#pragma once

#include "fuzz/sweep/probe.h"

namespace plumbline::fuzz::sweep {

/// About 30, for an operation of two operands, which meets each pair. The first is 1.
[[nodiscard]] std::vector<Exact> edges_of(Type type);

/// Those, their neighbours and negatives, and where functions have poles, overflow or underflow.
[[nodiscard]] std::vector<Exact> fine_edges_of(Type type);

/// Whether `type` has exactly that value.
[[nodiscard]] bool holds(Type type, Exact value);

}  // namespace plumbline::fuzz::sweep
