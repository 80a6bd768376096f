// What `verify`, `compare` and `explain` share when they are given a recording.
#pragma once

#include "cli/command.h"
#include "cli/subject_options.h"
#include "report/stencil_reports.h"
#include "verify/recording/sequence.h"

namespace plumbline::cli {

struct RecordingOptions {
  bool whole = false;
  std::optional<std::int64_t> call;

  void declare(CLI::App& app);
  /// Whether `path` is a recording. Throws `InputError` if the options do not fit that.
  [[nodiscard]] bool applies_to(const std::string& path, const SubjectOptions& subject) const;
};

/// Goes through the calls, and leads the report with the first that goes wrong or makes a NaN.
class CallByCall {
 public:
  /// A call whose outcome gets no verdict is not counted.
  using Act = std::function<void(const verify::RecordedCall&, Outcome&)>;

  /// Throws `InputError`.
  CallByCall(const std::string& path, const RecordingOptions& options);

  const verify::Recording recording;

  /// With `stops`, it ends at the first call that goes wrong.
  [[nodiscard]] Outcome run(const Act& act, report::StencilReports& reports, bool stops);

  /// For `act`: says so if the call makes NaN or an infinity of finite numbers.
  void look_for_nan(const verify::RecordedCall& call, const verify::Judge& judge, Outcome& outcome);

 private:
  void note_changes(std::size_t n, Outcome& outcome) const;
  [[nodiscard]] std::string answer(Outcome& whole) const;

  const RecordingOptions options_;
  const std::vector<std::vector<std::string>> changes_;
  const verify::RecordedCall *first_wrong_ = nullptr, *first_nan_ = nullptr;
  std::string nan_line_;
};

}  // namespace plumbline::cli
