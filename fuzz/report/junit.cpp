#include <algorithm>

#include "fuzz/report.h"
#include "fuzz/report/phrases.h"
#include "report/markup.h"

namespace plumbline::fuzz {

std::string to_junit(const Summary& summary) {
  report::JunitSuite suite("fuzz");
  for (const auto& decided : summary.tally.decided) {
    const auto fails = [&](const Listed& listed) {
      return !listed.known && listed.finding.signature.backend == decided.first;
    };
    if (std::none_of(summary.findings.begin(), summary.findings.end(), fails)) {
      suite.add(decided.first, "no new finding", "");
    }
  }
  for (const Listed& listed : summary.findings) {
    const Finding& finding = listed.finding;
    suite.add(finding.signature.backend, spell(finding.signature), listed.known ? "skipped" : "failure",
              (listed.known ? "known finding: " : "") + title_of(finding), render(finding));
  }
  for (const std::string& doubt : summary.doubts) {
    const std::string line = doubt.substr(0, doubt.find('\n'));
    suite.add("campaign", line, "error", line, doubt);
  }
  return suite.document(summary.seconds);
}

}  // namespace plumbline::fuzz
