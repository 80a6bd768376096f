#include "support/machine.h"

#include <sched.h>
#include <sys/auxv.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "support/files.h"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

/// Without a limit, version 2 has `max` for the quota, and version 1 has -1.
std::optional<std::int64_t> quota_of(const fs::path& group) {
  std::istringstream text(contents_of(group / "cpu.max") + contents_of(group / "cpu.cfs_quota_us") +
                          contents_of(group / "cpu.cfs_period_us"));
  std::int64_t quota = 0, period = 0;
  text >> quota >> period;
  return quota > 0 && period > 0 ? std::optional((quota - 1) / period + 1) : std::nullopt;
}

/// Slurm sets the first only if `--cpus-per-task` was given.
std::optional<std::int64_t> cpus_from_slurm() {
  for (const char* variable : {"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"}) {
    if (std::int64_t cpus = 0; std::istringstream(environment(variable)) >> cpus && cpus > 0) return cpus;
  }
  return std::nullopt;
}

std::int64_t cpus_in_mask() {
  cpu_set_t cpus[8];  // The call fails if the machine has more CPUs than fit.
  return sched_getaffinity(0, sizeof cpus, cpus) == 0 ? CPU_COUNT_S(sizeof cpus, cpus) : 1;
}

}  // namespace

std::int64_t usable_cpus() {
  const std::int64_t cpus = cpus_in_mask();
  return std::min({cpus, cpu_quota().value_or(cpus), cpus_from_slurm().value_or(cpus)});
}

std::optional<std::int64_t> cpu_quota(const fs::path& root) {
  std::optional<std::int64_t> least;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, path;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // A container may be told its whole path, and have its own group mounted as the top.
    const fs::path top = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      if (const auto quota = quota_of(top / group)) least = std::min(*quota, least.value_or(*quota));
      if (group.empty()) break;
    }
  }
  return least;
}

fs::path own_program() {
  // The GPU bundle's launcher runs the loader itself, which the kernel then takes for the program.
  const std::string launcher = getauxval(AT_BASE) == 0 ? environment("PLUMBLINE_LAUNCHER") : "";
  return launcher.empty() ? fs::read_symlink("/proc/self/exe") : fs::path(launcher);
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace plumbline
