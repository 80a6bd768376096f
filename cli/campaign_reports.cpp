#include "cli/campaign_reports.h"

#include "fuzz/report.h"
#include "report/outcome.h"
#include "report/output_files.h"

namespace plumbline::cli {

using report::FileKind;

void ReportOptions::declare(CLI::App& app) {
  add(app, "--known", known, "DIR", "Findings that are not to count as new; may be repeated");
  add_html(app, html, "a report");
  add_junit(app, junit);
}

void ReportOptions::check() const {
  report::check_outputs({{"--junit", junit, FileKind::Junit}, {"--html", html, FileKind::Html}});
}

Outcome ReportOptions::report(const fuzz::Summary& summary, const std::filesystem::path& folder) const {
  Outcome outcome{summary.status(), summary.verdict(), fuzz::render(summary), fuzz::to_json(summary)};
  if (!html.empty()) write_report({"--html", html, FileKind::Html}, fuzz::to_html(summary), outcome);
  if (!junit.empty()) write_report({"--junit", junit, FileKind::Junit}, fuzz::to_junit(summary), outcome);
  if (folder.empty()) return outcome;
  write_report({"", folder / "report.json", FileKind::Json}, dump(to_json(outcome), 2) + "\n", outcome);
  write_report({"", folder / "junit.xml", FileKind::Junit}, fuzz::to_junit(summary), outcome);
  write_report({"", folder / "report.html", FileKind::Html}, fuzz::to_html(summary), outcome);
  if (outcome.errors.empty()) outcome.text += "report: " + (folder / "report.html").string() + "\n";
  return outcome;
}

}  // namespace plumbline::cli
