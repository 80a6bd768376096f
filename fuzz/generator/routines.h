// Functions and scans: bodies that see only their own parameters.
#pragma once

#include "fuzz/generator/draft.h"

namespace plumbline::fuzz::generator {

/// Whether the expression being written may call a function.
[[nodiscard]] bool may_call(const Draft& draft);

/// Calls a function with that many results, an earlier one or a new one. Each value has the text of the whole call.
[[nodiscard]] std::vector<Value> call_function(Draft& draft, std::size_t results);

/// Defines a scan and applies it. The current block is PARALLEL.
void add_scan(Draft& draft);

}  // namespace plumbline::fuzz::generator
