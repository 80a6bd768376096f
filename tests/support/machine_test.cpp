#include "support/machine.h"

#include <gtest/gtest.h>

#include <fstream>
#include <map>

#include "tests/gpu/environment.h"

namespace plumbline::backend {
namespace {

using testing::ScopedVariable;

std::optional<std::int64_t> quota_with(const std::string& groups, std::map<std::string, std::string> limits) {
  const testing::TemporaryFolder root;
  limits["../../../proc/self/cgroup"] = groups;
  for (const auto& [name, text] : limits) {
    const std::filesystem::path file = (root.path / "sys/fs/cgroup" / name).lexically_normal();
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file) << text << '\n';
  }
  return cpu_quota(root.path);
}

TEST(Machine, TheTightestQuotaOnTheWayUpCounts) {
  EXPECT_EQ(quota_with("0::/a/b", {{"a/b/cpu.max", "max 100000"}}), std::nullopt);
  EXPECT_EQ(quota_with("0::/a/b", {{"a/b/cpu.max", "800000 100000"}, {"a/cpu.max", "250000 100000"}}), 3);
  EXPECT_EQ(quota_with("0::/", {{"cpu.max", "5000 100000"}}), 1);
}

TEST(Machine, ReadsTheFirstVersionOfControlGroupsInAContainer) {
  const std::string groups = "5:cpuset:/other\n4:cpu,cpuacct:/docker/f00\n0::/";
  EXPECT_EQ(quota_with(groups, {{"cpu/cpu.cfs_quota_us", "200000"}, {"cpu/cpu.cfs_period_us", "50000"}}), 4);
  EXPECT_EQ(quota_with(groups, {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "50000"}}), std::nullopt);
}

TEST(Machine, SlurmGivesTheNodesShareUnlessATaskHasItsOwn) {
  const ScopedVariable unasked("SLURM_CPUS_PER_TASK", ""), no_slurm("SLURM_CPUS_ON_NODE", "");
  const std::int64_t all = usable_cpus();
  const ScopedVariable one("SLURM_CPUS_ON_NODE", "1");
  EXPECT_EQ(usable_cpus(), 1);
  const ScopedVariable node("SLURM_CPUS_ON_NODE", std::to_string(all));
  EXPECT_EQ(usable_cpus(), all);
  const ScopedVariable task("SLURM_CPUS_PER_TASK", "1");
  EXPECT_EQ(usable_cpus(), 1);
}

}  // namespace
}  // namespace plumbline::backend
