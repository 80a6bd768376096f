// What `fuzz` and `report` share: known findings, and the forms that a summary takes.
#pragma once

#include "cli/command.h"
#include "fuzz/summary.h"

namespace plumbline::cli {

struct ReportOptions {
  std::vector<std::string> known;
  std::string html, junit;

  void declare(CLI::App& app);

  /// Throws `InputError` unless the reports that are asked for can be written.
  void check() const;

  /// Writes those reports and, into `folder` unless that is empty, all three. One that cannot be written is an error
  /// that does not hide the summary.
  [[nodiscard]] Outcome report(const fuzz::Summary& summary, const std::filesystem::path& folder = {}) const;
};

}  // namespace plumbline::cli
