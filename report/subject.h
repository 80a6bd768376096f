// What the commands say about a stencil, around the results on it.
#pragma once

#include "report/outcome.h"
#include "verify/project/subject.h"

namespace plumbline::report {

/// Gives `outcome` a line that names the stencil, its domain and its inputs, the same as keys, and the warnings.
void introduce(const verify::Subject& subject, Outcome& outcome);

/// After `introduce`: warns of what the inputs leave untested, or open.
void warn_of_idle_parts(const verify::Subject& subject, const verify::Judge& judge, const verify::Standard& standard,
                        Outcome& outcome);

/// A result under a label, indented to follow `introduce`. Its JSON has `policy` and `libm` too.
[[nodiscard]] Outcome outcome_of(const std::string& label, const verify::Result& result, interp::ErrorModel model);

/// The same for a target, with `backend` and `layout`.
[[nodiscard]] Outcome outcome_of(const backend::Target& target, const verify::Result& result);

/// For a case that expects to be refused, and is for `reason` or is not.
void report_rejection(const verify::Subject& subject, const std::optional<Diagnostic>& reason, Outcome& outcome);

/// Runs `act` on each, so that an error in one hides none of the others. The outcomes are listed under `stencils`.
/// `act` fills in the outcome that it is given, and what it has put there is kept if it throws.
/// `note` is shown each finished outcome.
[[nodiscard]] Outcome for_each_stencil(const std::vector<verify::Located>& located,
                                       const std::function<void(const verify::Located&, Outcome&)>& act,
                                       const std::function<void(const verify::Located&, const Outcome&)>& note = {});

}  // namespace plumbline::report
