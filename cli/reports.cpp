#include "cli/reports.h"

#include "cli/outcome.h"
#include "fuzz/report.h"
#include "ir/files.h"

namespace plumbline::cli {

Options ReportOptions::options() {
  return {{"--known", &known, "DIR", "Findings that are not to count as new; may be repeated"},
          {"--html", &html, "FILE", "Write a report as one HTML page"},
          {"--junit", &junit, "FILE", "Write a report as JUnit XML"}};
}

void ReportOptions::check() const {
  for (const std::string& file : {html, junit}) {
    if (!file.empty()) ir::require_writable(file);
  }
}

Outcome ReportOptions::report(const fuzz::Summary& summary, const std::filesystem::path& folder) const {
  Outcome outcome{summary.status(), summary.verdict(), fuzz::render(summary), fuzz::to_json(summary)};
  try {
    if (!html.empty()) ir::write_file(html, fuzz::to_html(summary));
    if (!junit.empty()) ir::write_file(junit, fuzz::to_junit(summary));
    if (folder.empty()) return outcome;
    ir::write_file(folder / "report.json", ir::dump(to_json(outcome), 2) + "\n");
    ir::write_file(folder / "junit.xml", fuzz::to_junit(summary));
    ir::write_file(folder / "report.html", fuzz::to_html(summary));
    outcome.text += "report: " + (folder / "report.html").string() + "\n";
  } catch (const ir::InputError&) {
    outcome.errors += outcome_of_exception().errors;
    if (outcome.status == verify::Status::Agreed) outcome.status = verify::Status::BadInput;
  }
  return outcome;
}

}  // namespace plumbline::cli
