// One part of the sweep on its way through a trial.
#pragma once

#include "fuzz/campaign/trial_log.h"
#include "fuzz/sweep/probe.h"

namespace plumbline::fuzz {

/// Runs all of `part` as one program, and takes it apart if that fails. Each family with a failure leaves one in `log`.
void test_sweep_part(const sweep::Part& part, ir::Language language, std::int64_t subject, const Setup& setup,
                     TrialLog& log);

}  // namespace plumbline::fuzz
