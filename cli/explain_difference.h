// The part of `explain` that starts from a result which differs: `--actual` and `--against`.
#pragma once

#include "cli/recordings.h"

namespace plumbline::cli {

class DifferenceOptions {
 public:
  std::string actual, against;
  report::StencilReports reports{"explain"};

  void declare(CLI::App& app);

  /// These throw `InputError`.
  [[nodiscard]] Outcome find_suspects(const verify::Subject& subject, const data::DataFile& results,
                                      const std::string& label, const verify::VerifyOptions& options,
                                      verify::Criteria criteria);
  [[nodiscard]] Outcome find_parting(const verify::Subject& subject, const SubjectOptions& own,
                                     const verify::VerifyOptions& options, verify::Criteria criteria);
  /// Looks for the suspects of the first call that goes wrong, or of the one that is chosen.
  [[nodiscard]] Outcome search_recording(const std::string& path, const RecordingOptions& recording,
                                         const SubjectOptions& own, const verify::VerifyOptions& options,
                                         verify::Criteria criteria);

 private:
  [[nodiscard]] SubjectOptions options_of_other(const verify::Subject& subject, const SubjectOptions& own) const;

  std::string against_with_;
  std::vector<std::string> pairs_;
};

}  // namespace plumbline::cli
