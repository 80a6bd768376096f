// Runs that agree with the oracle only because nothing was at stake.
#pragma once

#include "cli/subject.h"
#include "verify/verify.h"

namespace plumbline::cli {

/// Throws `InputError` if the stencil writes no parameter.
void require_output(const ir::Program& program);

/// After `introduce`: warns of each output that, in the `ieee` run, gains no number that it did not hold before, and of
/// the statements that never ran.
void warn_of_idle_parts(const Subject& subject, const verify::Judge& judge, Outcome& outcome);

/// `result`, but undecided if it passed on random inputs that made the stencil write no point at all.
[[nodiscard]] verify::Result unless_vacuous(const Subject& subject, verify::Result result);

}  // namespace plumbline::cli
