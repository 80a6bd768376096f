// Runs generated programs against backends until the time or the programs run out.
#pragma once

#include "fuzz/campaign/trial.h"
#include "fuzz/finding.h"

namespace plumbline::fuzz {

struct Progress {
  const Tally& tally;
  std::int64_t findings = 0;
  double seconds = 0;
  std::optional<std::int64_t> shrinking;  ///< The number of a program.
};

struct Campaign {
  Experiment experiment;
  std::int64_t shard = 0, shards = 1;  ///< It runs the programs whose number leaves `shard` when divided by `shards`.
  std::int64_t jobs = 1;

  /// It ends at the first of these limits.
  std::optional<std::int64_t> programs;      ///< Of all shards and all runs together.
  std::optional<Seconds> time;               ///< A run that resumes an unfinished one gets what that had left.
  std::optional<std::int64_t> max_findings;  ///< Not counting those that `known` explains.
  std::vector<Finding> known;                ///< One that no longer fails explains nothing.
  bool steers = true;                        ///< Whether programs keep away from what is known or has been found.

  std::vector<std::string> lacking;  ///< A line for each backend that was asked for and cannot run here.
  std::string build;                 ///< Differs whenever Plumbline or a compiler has changed.

  /// Called about once a second.
  std::function<void(const Progress&)> on_progress = [](const Progress&) {};
  /// Given a line on a finding, an error or a resumed run.
  std::function<void(const std::string&)> on_news = [](const std::string&) {};

  /// The number of the shard's program at `position`, and whether `programs` takes it in.
  [[nodiscard]] std::int64_t index_at(std::int64_t position) const { return position * shards + shard; }
  [[nodiscard]] bool wants(std::int64_t position) const { return !programs || index_at(position) < *programs; }

  /// The shard's cases among those of `cases_below`.
  [[nodiscard]] std::vector<std::filesystem::path> own_cases_below(const std::filesystem::path& folder) const;
};

/// The one that all subjects of `experiment` take: `asked`, or else the first that is the own of one. Throws
/// `InputError`.
[[nodiscard]] ir::Language choose_language(const Experiment& experiment, std::optional<ir::Language> asked);

/// Narrows the generator of `experiment` to what its subjects declare. Throws `InputError` if that rules out a
/// feature that is asked for.
void respect_profiles(Experiment& experiment);

/// Drops the subjects that cannot run here, and returns a line for each. The others get their versions.
std::vector<std::string> drop_unavailable(Experiment& experiment);

/// Adds the control as the last subject, if a transformer of Fortran is among them.
void add_control(Experiment& experiment);

/// What `Campaign::build` is for these subjects.
[[nodiscard]] std::string build_of(const Experiment& experiment);

/// Runs or resumes `campaign` in `folder`, which has been opened. SIGINT and SIGTERM end it in good order.
/// Returns the shard's state, which is saved too unless the disk is full. Throws `InputError`.
ShardState run_campaign(Campaign campaign, const Folder& folder);

}  // namespace plumbline::fuzz
