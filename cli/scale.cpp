#include "cli/scale.h"

#include <fmt/format.h>

#include "report/progress.h"
#include "support/machine.h"

namespace plumbline::cli {

std::int64_t default_jobs() { return std::min(usable_cpus(), kMaxJobs); }

void ScaleOptions::declare_jobs(CLI::App& app) {
  add(app, "--jobs,-j", jobs, "N", "The oracle's threads [default: one a CPU]");
}

void ScaleOptions::declare(CLI::App& app) {
  add(app, "--sample", sample, "N", "Judge only this many columns, corners and edges first [default: all]");
  declare_jobs(app);
}

verify::VerifyOptions ScaleOptions::applied_to(verify::VerifyOptions options, std::uint64_t seed) const {
  if (sample == 0) throw usage_error("`--sample 0` would judge nothing", "leave it out to judge all columns");
  options.sample = sample.value_or(0);
  options.sample_seed = seed;
  options.limits.threads = jobs > 0 ? std::min(jobs, kMaxJobs) : default_jobs();
  options.limits.progress = [line = std::make_shared<report::ProgressLine>(),
                             started = std::chrono::steady_clock::now()](std::string_view pass, double share) {
    if (std::chrono::steady_clock::now() - started < Seconds(1)) return;
    line->update(fmt::format("oracle, {}: {:.0f}%", pass, 100 * share));
  };
  return options;
}

}  // namespace plumbline::cli
