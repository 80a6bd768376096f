// Runs a campaign's shards as a Slurm job array.
#pragma once

#include "fuzz/campaign/folder.h"

namespace plumbline::fuzz {

struct JobArray {
  std::int64_t shards = 1;
  std::vector<std::string> command;  ///< What each task runs, but for `--shard` and `--jobs`.
  std::optional<std::int64_t> jobs;  ///< For each task. By default, the CPUs that Slurm gives it.
  std::optional<Seconds> time;       ///< How long each task means to run.
  std::vector<std::string> options;  ///< The user's, for `sbatch`. They override ours.
};

struct Submission {
  std::string job;           ///< Its id.
  bool task_failed = false;  ///< Only `--wait` can tell.
};

/// Writes `job.sh` into `folder` and submits it. Each task's output goes to `shard-I.log`.
/// Throws `InputError`.
Submission submit(const JobArray& array, const Folder& folder);

}  // namespace plumbline::fuzz
