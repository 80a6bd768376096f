// Tells a machine that gives out from a backend that fails.
#pragma once

#include "backend/failure.h"
#include "support/time.h"

namespace plumbline::backend {

/// `failure` as it is, or as `unavailable` if its message shows that the machine ran out of something.
[[nodiscard]] Failure with_blame(const Failure& failure);

/// The same for the failure of a process, with what that printed last if it is at fault.
[[nodiscard]] Failure with_last_words(Failure failure, const std::string& words);

[[nodiscard]] Failure timed_out(Seconds timeout);

}  // namespace plumbline::backend
