// What the runs of one trial come to.
#pragma once

#include "fuzz/campaign/trial.h"

namespace plumbline::fuzz {

class TrialLog {
 public:
  /// A program takes the last that any of its calls has. So a call that checks no number counts only if all are such.
  enum class Outcome : std::uint8_t { Vacuous, Passed, Unsupported, Undecided, Failed };

  /// `experiment` and `folder` must outlive it.
  TrialLog(const Experiment& experiment, std::int64_t index, const Folder& folder)
      : experiment_(experiment), index_(index), folder_(folder) {}

  [[nodiscard]] Tally& tally() { return trial_.tally; }

  /// Throws `backend::Unavailable`.
  Outcome note(const verify::Result& result);
  void conclude(Outcome outcome, const backend::Backend& backend);

  /// Saves a failure as this program's, or the one that a known fault hides in it.
  void record(const Failure& seen, std::int64_t subject);
  /// Saves the failure of the control in its place, if there is one. The subject's result is then undecided.
  Outcome record_or_excuse(const Failure& failure, std::int64_t subject);

  [[nodiscard]] Trial finish(bool has_run);

 private:
  const Experiment& experiment_;
  std::int64_t index_;
  const Folder& folder_;
  Outcome worst_ = Outcome::Passed;
  Trial trial_;
};

/// A busy machine, a full disk or a scheduler's signal can bring these about, so they count only if they repeat.
/// Not so an exception that a compiler's own source raises.
[[nodiscard]] bool needs_repeating(const verify::Result& result);

}  // namespace plumbline::fuzz
