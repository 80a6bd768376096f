#include <fmt/core.h>

#include <algorithm>

#include "fuzz/report.h"
#include "fuzz/report/phrases.h"

namespace plumbline::fuzz {
namespace {

struct Suite {
  std::string cases;
  std::map<std::string, int> counts;

  /// `outcome` is the name of a JUnit element, or empty for a pass.
  void add(const std::string& group, const std::string& name, const std::string& outcome,
           const std::string& message = "", const std::string& details = "") {
    ++counts["all"];
    ++counts[outcome];
    cases += fmt::format(R"(    <testcase classname="plumbline.fuzz.{}" name="{}">)", escape(group), escape(name));
    if (!outcome.empty()) {
      cases += fmt::format(R"(<{0} message="{1}">{2}</{0}>)", outcome, escape(message), escape(details));
    }
    cases += "</testcase>\n";
  }
};

}  // namespace

std::string to_junit(const Summary& summary) {
  Suite suite;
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
  const std::string attributes = fmt::format(
      R"(name="plumbline fuzz" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")", suite.counts["all"],
      suite.counts["failure"], suite.counts["error"], suite.counts["skipped"], summary.seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}  "
      "</testsuite>\n</testsuites>\n",
      attributes, suite.cases);
}

}  // namespace plumbline::fuzz
