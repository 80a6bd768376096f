#include <fmt/format.h>

#include <sstream>

#include "fuzz/report.h"
#include "fuzz/report/phrases.h"
#include "support/text.h"

namespace plumbline::fuzz {
namespace {

constexpr std::size_t kLabelWidth = 20, kLineWidth = 110;

std::string table_of(const Facts& facts) {
  std::string text;
  for (const auto& [label, value] : facts) text += fmt::format("{:<{}} {}\n", label, kLabelWidth - 1, value);
  return text;
}

std::string wrapped(const std::vector<std::pair<std::string, double>>& shares) {
  std::string text;
  std::size_t column = kLabelWidth;
  for (const auto& [name, share] : shares) {
    const std::string item = name + " " + percent(share);
    if (!text.empty()) {
      const bool fits = column + item.size() + 2 < kLineWidth;
      text += fits ? ", " : ",\n" + std::string(kLabelWidth, ' ');
      column = fits ? column + 2 : kLabelWidth;
    }
    text += item;
    column += item.size();
  }
  return text;
}

/// Imports are the same in every finding.
std::string without_imports(const std::string& source) {
  std::istringstream lines(source);
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    const bool skip = line.starts_with("import ") || line.starts_with("from ") || line.empty();
    if (!text.empty() || !skip) text += line + "\n";
  }
  return text;
}

}  // namespace

std::string render(const Finding& finding) {
  Facts facts = facts_of(finding);
  if (!finding.folder.empty()) facts.emplace_back("reproduce", command_for(finding));
  return fmt::format("{}\n\n{}\n{}\n{}", title_of(finding), indented(without_imports(finding.saved.source->text), 4),
                     indented(finding.report, 2), indented(table_of(facts), 2));
}

std::string render(const Summary& summary) {
  std::string text;
  for (const Listed& listed : summary.findings) {
    const std::string place = fmt::format("{} ({})", listed.finding.folder.string(), frequency_of(listed));
    text += listed.known ? fmt::format("known finding {}: {}\n\n", place, spell(listed.finding.signature))
                         : fmt::format("finding {}\n{}\n", place, render(listed.finding));
  }
  Facts facts = facts_of(summary);
  if (summary.tally.decided_programs() > 0) facts.emplace_back("features", wrapped(feature_shares(summary)));
  if (!summary.tally.passes.empty()) facts.emplace_back("passes fired", wrapped(pass_shares(summary)));
  text += table_of(facts) + "\n";
  for (const std::string& doubt : summary.doubts) text += doubt + "\n";
  return text + headline_of(summary) + "\n";
}

}  // namespace plumbline::fuzz
