// A shard's state while it runs: what has been entered, and the time that it took. It keeps the copy on disk.
#pragma once

#include "fuzz/campaign.h"

namespace plumbline::fuzz {

class Ledger {
 public:
  /// Goes on from `state`.
  Ledger(const Campaign& campaign, const Folder& folder, ShardState state);

  [[nodiscard]] const ShardState& state() const { return state_; }
  /// How many of the shard's programs are accounted for, which is the position of the next.
  [[nodiscard]] std::int64_t entered() const { return state_.tally.total("programs"); }
  [[nodiscard]] Clock::time_point deadline() const { return deadline_; }
  [[nodiscard]] Clock::time_point next_save() const { return last_saved_ + std::chrono::seconds(1); }

  /// `buckets` hold the trial's failures.
  void enter(const Trial& trial, const std::vector<Bucket>& buckets);
  /// A fault of Plumbline's own. Only the first few are kept and told.
  void note_error(const std::string& line);

  /// Throws `InputError`.
  void save();
  /// Saves for the last time. If that fails, the run counts as stopped.
  void close(RunState end, const std::string& reason);

 private:
  const Campaign& campaign_;
  const Folder& folder_;
  ShardState state_;
  Clock::time_point last_saved_ = Clock::now(), deadline_ = Clock::time_point::max();
};

}  // namespace plumbline::fuzz
