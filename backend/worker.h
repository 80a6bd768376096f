// Runs code that may crash or hang in a forked process.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "backend/failure.h"
#include "support/time.h"

namespace plumbline::backend {

struct WorkerRun {
  std::vector<std::string> replies;  ///< All that were sent, even if it failed later.
  std::optional<Failure> failure;    ///< Empty only if the work returned.
};

/// Sends any bytes to the parent, and starts the timeout afresh.
using Reply = std::function<void(const std::string&)>;

/// Runs `work` in a `Process`, until it ends or goes `timeout` without a reply. What it prints is kept for the
/// failure's message. Nothing but replies and a `SharedFrame` comes back. This process must never have started OpenMP
/// or CUDA.
[[nodiscard]] WorkerRun run_in_worker(const std::function<void(const Reply&)>& work, Seconds timeout);

/// In a worker that waits its turn for something: starts the timeout afresh.
void keep_waiting();

}  // namespace plumbline::backend
