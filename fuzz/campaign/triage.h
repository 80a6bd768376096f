// Decides which failures are worth shrinking, and which shrunk ones are new.
#pragma once

#include "fuzz/campaign/trial.h"
#include "fuzz/finding.h"

namespace plumbline::fuzz {

/// It sees a shard's failures in the order of their programs, so its decisions do not depend on the number of jobs.
/// `position` counts the shard's programs. All members may throw `InputError`.
class Triage {
 public:
  /// Carries on from `buckets`, but forgets those whose finding is gone.
  Triage(Folder folder, std::vector<Bucket> buckets, std::function<bool(const Finding&)> is_known);

  /// Puts `suspect` down to an earlier finding unless it is to be shrunk, and says whether it did.
  [[nodiscard]] bool presume(const Suspect& suspect, std::int64_t position);

  /// Whether it looks like an earlier failure.
  [[nodiscard]] bool has_seen(const Suspect& suspect) const;

  /// Files `suspect` by its shrunk case or, if it has none, as it is. Null unless that makes a new finding.
  const Finding* file(const Suspect& suspect, std::int64_t position, bool has_shrunk_case);

  [[nodiscard]] const std::vector<Bucket>& buckets() const { return buckets_; }
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

 private:
  /// Whether the bucket's failures are put down to the same known finding as `suspect`, or both to none.
  [[nodiscard]] bool agree_on_known(const Bucket& bucket, const Suspect& suspect) const;
  Bucket* bucket_for(const Suspect& suspect);
  /// That of a refusal which has already given enough new findings.
  Bucket* worn_bucket_for(const Suspect& suspect);

  Folder folder_;
  std::vector<Bucket> buckets_;
  std::function<bool(const Finding&)> is_known_;
  std::vector<Finding> findings_;
};

}  // namespace plumbline::fuzz
