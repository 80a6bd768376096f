// What one or more campaigns came to. Every report is made from this.
#pragma once

#include "fuzz/campaign/folder.h"
#include "fuzz/finding.h"

namespace plumbline::fuzz {

struct ShardSummary {
  std::uint64_t seed = 0;
  std::int64_t shard = 0, shards = 1;
  RunState state = RunState::Missing;
  std::string reason;
  std::int64_t programs = 0;
};

/// One fault.
struct Listed {
  Finding finding;
  std::int64_t failures = 0;  ///< That are put down to it.
  std::int64_t presumed = 0;  ///< Those among them that were not shrunk.
  bool known = false;
};

struct Summary {
  std::vector<Identity> campaigns;
  std::vector<ShardSummary> shards;
  std::map<std::string, std::string> versions;  ///< By backend.
  Tally tally;
  double seconds = 0;              ///< Of the longest shard.
  double programs_per_second = 0;  ///< Added up over the shards.
  std::vector<Listed> findings;
  std::vector<std::string> doubts;  ///< Each a reason why no finding does not mean that all is well.

  /// Adds a doubt, unless it is there.
  void doubt(const std::string& line);

  [[nodiscard]] std::int64_t new_findings() const;
  [[nodiscard]] verify::Status status() const;
  /// That of the first new finding, else `undecided` if there is a doubt, else `within-bounds`.
  [[nodiscard]] std::string verdict() const;
};

/// Of one shard, from a state that need not have been saved. Throws `InputError`.
[[nodiscard]] Summary summarise(const Folder& folder, std::int64_t shard, const ShardState& state,
                                const std::vector<Finding>& known);

/// Of all shards of the campaigns in `folders`. One campaign's shards may lie in several. Throws `InputError`.
[[nodiscard]] Summary summarise(const std::vector<Folder>& folders, const std::vector<Finding>& known);

}  // namespace plumbline::fuzz
