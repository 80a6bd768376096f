// What a command has to tell, and how that is built from its parts.
#pragma once

#include "support/diagnostic.h"
#include "support/json.h"
#include "verify/status.h"

namespace plumbline::report {

/// How a command ended. `main` prints either the text or the JSON, so a command leaves standard output alone.
/// Progress and warnings go to standard error.
struct Outcome {
  verify::Status status = verify::Status::Agreed;
  std::string verdict;  ///< Becomes the first key of the JSON object.
  std::string text;
  Json json = Json::object();  ///< The further keys.
  std::string errors;          ///< Goes to standard error, with or without `--json`.
};

/// The outcome of the exception that is being handled. The user's faults are `illegal`, `no-meaning` and `bad-input`.
/// Anything else is an `internal-error`, which gives no verdict.
[[nodiscard]] Outcome outcome_of_exception();

/// Adds the part's text and errors to the whole's. The whole takes the worse verdict and status.
void absorb(Outcome& whole, const Outcome& part);
/// The same, and the part's keys too.
void merge(Outcome& whole, const Outcome& part);

/// `verdict`, and then the outcome's other keys.
[[nodiscard]] Json to_json(const Outcome& outcome);

/// Shows `warnings` on standard error, and adds them to the list under the key `warnings`.
void add_warnings(Outcome& outcome, const std::vector<Diagnostic>& warnings);

}  // namespace plumbline::report
