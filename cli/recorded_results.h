#pragma once

#include "cli/recordings.h"

namespace plumbline::cli {

/// The results that `compare` and `explain` judge: the recording's own, another's, or those of a file.
class RecordedResults {
 public:
  struct Trial {
    verify::Subject subject;
    data::DataFile results;
    std::string label;
    verify::Criteria criteria;
    bool is_judged = true;  ///< If not, the call leaves no array that is among the results.
  };

  /// `actual` may be empty. Throws `InputError`.
  RecordedResults(const verify::Recording& recording, const RecordingOptions& options, std::string actual,
                  const SubjectOptions& subject, verify::Criteria criteria, const verify::VerifyOptions& judging);

  /// For each call in turn.
  [[nodiscard]] Trial trial_of(const verify::RecordedCall& call);
  /// Once that has been judged. As one program, it says how far the results have drifted.
  void keep(const verify::RecordedCall& call, const Trial& trial, verify::Judge& judge, Outcome& outcome);

 private:
  [[nodiscard]] Trial final_trial_of(const verify::RecordedCall& call);

  const verify::Recording& recording_;
  const bool whole_;
  const std::string actual_;
  const data::DataLayout layout_;
  const verify::Criteria criteria_;
  std::optional<verify::Recording> other_;
  std::vector<verify::FinalOutputs> finals_;
  verify::Sequence sequence_;
};

/// A wrong result is no verdict if the call may not have been read as it was built.
void excuse(const verify::RecordedCall& call, verify::Result& result);

}  // namespace plumbline::cli
