// The options for a large domain: threads, samples, and the progress that goes with them.
#pragma once

#include "cli/options.h"
#include "verify/verify.h"

namespace plumbline::cli {

inline constexpr std::int64_t kMaxJobs = 512;

[[nodiscard]] std::int64_t default_jobs();

struct ScaleOptions {
  std::int64_t jobs = 0;  ///< 0 for one a CPU.
  std::optional<std::int64_t> sample;

  void declare_jobs(CLI::App& app);
  /// `--sample` and `--jobs`.
  void declare(CLI::App& app);

  /// Progress is shown for as long as the result, or a copy of its limits, lives. Throws `InputError`.
  [[nodiscard]] verify::VerifyOptions applied_to(verify::VerifyOptions options, std::uint64_t seed = 0) const;
};

}  // namespace plumbline::cli
