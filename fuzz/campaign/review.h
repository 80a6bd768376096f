// Enters trials in the order of their programs, each once its failures are filed. So the state on disk always describes
// the first so many programs, whatever the number of jobs, and a later run starts at the next.
#pragma once

#include "fuzz/campaign/ledger.h"
#include "fuzz/campaign/scheduler.h"
#include "fuzz/campaign/triage.h"

namespace plumbline::fuzz {

class Review {
 public:
  Review(const Campaign& campaign, const Folder& folder, Ledger& ledger, Scheduler& scheduler, Pool& pool);

  [[nodiscard]] const std::vector<Finding>& findings() const { return triage_.findings(); }
  [[nodiscard]] bool is_shrinking() const { return is_shrinking_; }
  [[nodiscard]] bool finding_is_likely() const { return is_shrinking_ && !triage_.has_seen(suspect()); }
  /// Whether the campaign has all the programs, or all the new findings, that it wants.
  [[nodiscard]] bool is_complete() const { return !campaign_.wants(ledger_.entered()) || has_enough_findings(); }

  /// Goes on until a trial has not ended, or has a failure to be shrunk.
  void enter_trials();
  /// Gives the jobs that are idle later failures of external backends to shrink, which takes minutes.
  void shrink_ahead();
  /// Takes a task with a negative id, which has shrunk a failure.
  void receive(const Pool::Done& done);
  /// Files the failure whose turn it is as it stands, unless it has been shrunk.
  void stop_shrinking();

  /// Of the failures that were seen but not entered, keeps those that may be news. A later run meets them all again.
  void tidy_pending() const;

 private:
  [[nodiscard]] bool knows(const Finding& finding) const;
  [[nodiscard]] bool has_enough_findings() const;
  [[nodiscard]] const Suspect& suspect() const;
  void start_shrinking(const Suspect& suspect, std::int64_t position);
  void drop_shrinking(const Suspect& suspect);
  void file(bool has_shrunk_case);

  const Campaign& campaign_;
  const Folder& folder_;
  Ledger& ledger_;
  Scheduler& scheduler_;
  Pool& pool_;
  Triage triage_;
  std::size_t suspects_done_ = 0;  ///< Of the next trial to enter.
  bool is_shrinking_ = false;      ///< That trial waits for it.

  struct Shrinking {
    std::int64_t id = 0, position = 0;
    std::optional<bool> has_shrunk_case;  ///< Once it has ended.
  };
  std::map<std::string, Shrinking> shrinkings_;  ///< By the suspect's name.
  std::int64_t last_id_ = 0;
};

}  // namespace plumbline::fuzz
