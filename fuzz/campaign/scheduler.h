// Decides which programs of a shard run when. Trials end in any order, and wait here for their turn to be entered.
#pragma once

#include "fuzz/campaign/pool.h"
#include "fuzz/campaign/steering.h"

namespace plumbline::fuzz {

/// A batch's id in the pool is its first position in the shard.
class Scheduler {
 public:
  Scheduler(const Campaign& campaign, const Folder& folder, Pool& pool, std::int64_t first_position)
      : campaign_(campaign), folder_(folder), pool_(pool), steering_(campaign), next_(first_position) {}

  [[nodiscard]] const Steering& steering() const { return steering_; }

  /// Fills the free jobs, but runs only so far ahead of position `entered`. While a finding is likely there, it does
  /// not start what that would steer.
  void start_batches(std::int64_t entered, bool finding_is_likely, const std::vector<Finding>& findings);
  void receive(const Pool::Done& batch);

  /// Null unless it has ended.
  [[nodiscard]] const Trial* trial_at(std::int64_t position) const;
  [[nodiscard]] const std::map<std::int64_t, Trial>& ended() const { return ended_; }
  void forget(std::int64_t position) { ended_.erase(position); }

  /// Takes back the trials whose programs a new finding at `position` changes.
  void steer_after(std::int64_t position);

 private:
  const Campaign& campaign_;
  const Folder& folder_;
  Pool& pool_;
  Steering steering_;
  std::int64_t next_;                    ///< The position of the next trial to start.
  std::map<std::int64_t, Trial> ended_;  ///< By position.
};

}  // namespace plumbline::fuzz
