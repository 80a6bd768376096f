// Loki fuses, splits and interchanges loops where a `!$loki` comment says so, and checks nothing. If the comment is
// wrong the fault is its author's, so neither the generator nor the shrinker may write one that is not proven.
#pragma once

#include <set>

#include "fuzz/fortran/outline.h"

namespace plumbline::fuzz::fortran {

/// For each comment whose change may alter the meaning, the text that it bears on. The test is cautious: it passes
/// only loops whose trips touch no element that another trip writes.
[[nodiscard]] std::set<std::string> unproven_promises(const Outline& outline);

}  // namespace plumbline::fuzz::fortran
