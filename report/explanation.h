// What `explain` found, as text and as JSON.
#pragma once

#include "interp/observers/trace.h"
#include "report/outcome.h"
#include "verify/diagnosis/precision.h"

namespace plumbline::report {

/// The text shows at most `most` steps, or with 0 all: those that lost the most accuracy, then the last ones.
[[nodiscard]] Outcome explain_steps(const ir::Location& element, const std::vector<interp::TraceStep>& steps,
                                    std::size_t most);

[[nodiscard]] Outcome explain_precision(const verify::PrecisionReport& report, double tolerance);

}  // namespace plumbline::report
