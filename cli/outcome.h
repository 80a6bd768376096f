// Builds outcomes from their parts.
#pragma once

#include "cli/command.h"
#include "ir/diagnostic.h"

namespace plumbline::cli {

/// The outcome of the exception that is being handled. The user's faults are `illegal`, `no-meaning` and `bad-input`.
/// Anything else is an `internal-error`, which gives no verdict.
[[nodiscard]] Outcome outcome_of_exception();

/// Adds the part's text and errors to the whole's. The whole takes the worse verdict and status.
void absorb(Outcome& whole, const Outcome& part);

/// `verdict`, and then the outcome's other keys.
[[nodiscard]] ir::Json to_json(const Outcome& outcome);

/// Shows `warnings` on standard error, and adds them to the list under the key `warnings`.
void add_warnings(Outcome& outcome, const std::vector<ir::Diagnostic>& warnings);

/// Adds the keys of `more` to `object`.
void add_keys(ir::Json& object, const ir::Json& more);

}  // namespace plumbline::cli
