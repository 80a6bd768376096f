// The options for a large domain: threads, samples, and the progress that goes with them.
#pragma once

#include "cli/command.h"
#include "verify/verify.h"

namespace plumbline::cli {

inline constexpr std::int64_t kMaxJobs = 512;

[[nodiscard]] std::int64_t usable_cpus();

struct ScaleOptions {
  std::int64_t jobs = 0;     ///< 0 for one a CPU.
  std::int64_t sample = -1;  ///< Negative unless it is given.

  [[nodiscard]] Option jobs_option();
  [[nodiscard]] Option sample_option();

  /// Progress is shown for as long as the result, or a copy of its limits, lives. Throws `InputError`.
  [[nodiscard]] verify::VerifyOptions applied_to(verify::VerifyOptions options) const;
};

}  // namespace plumbline::cli
