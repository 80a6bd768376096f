// What this process may use of the machine, which on a cluster or in a container is less than there is.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace plumbline {

/// The least that the affinity mask, the control groups' quotas and Slurm allow.
[[nodiscard]] std::int64_t usable_cpus();

/// The tightest quota of this process's control groups and their parents, rounded up. `/proc` and `/sys` are in `root`.
[[nodiscard]] std::optional<std::int64_t> cpu_quota(const std::filesystem::path& root = "/");

/// The file that starts this program again.
[[nodiscard]] std::filesystem::path own_program();

/// An environment variable's value; empty if it is not set.
[[nodiscard]] std::string environment(const char* name);

}  // namespace plumbline
