// What `explain` found, as text and as JSON.
#pragma once

#include "cli/command.h"
#include "interp/trace.h"
#include "verify/precision.h"

namespace plumbline::cli {

/// The text shows at most `most` steps, or with 0 all: those that lost the most accuracy, then the last ones.
[[nodiscard]] Outcome explain_steps(const ir::Program& program, const interp::Element& element,
                                    const std::vector<interp::TraceStep>& steps, std::size_t most);

[[nodiscard]] Outcome explain_precision(const ir::Program& program, const verify::PrecisionReport& report,
                                        double tolerance);

}  // namespace plumbline::cli
