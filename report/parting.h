#pragma once

#include "report/outcome.h"
#include "verify/suspects/parting.h"

namespace plumbline::report {

/// The verdict on the source `label`, where the two part, and then the fields. Its JSON is a *result* with `parting`.
[[nodiscard]] Outcome outcome_of(const std::string& label, const verify::Comparison& comparison,
                                 interp::ErrorModel model);

/// What was found, in a sentence.
[[nodiscard]] std::string summary_of(const verify::Comparison& comparison);
/// For each source that has a line there.
[[nodiscard]] std::vector<Note> lines_of(const verify::Comparison& comparison);

}  // namespace plumbline::report
