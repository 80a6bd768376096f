// What `explain --actual` found, with the answer first.
#pragma once

#include "report/outcome.h"
#include "verify/suspects/suspects.h"

namespace plumbline::report {

/// The verdict, the suspects in their source, and then the fields. Its JSON is a *result* with `suspects`.
[[nodiscard]] Outcome outcome_of(const std::string& label, const verify::Inquest& inquest, interp::ErrorModel model);

/// What was found, in a sentence or two.
[[nodiscard]] std::string summary_of(const verify::Inquest& inquest);
/// The first few suspects, each with its hypothesis and how far that was borne out.
[[nodiscard]] std::vector<Note> lines_of(const verify::Inquest& inquest);

}  // namespace plumbline::report
