#include "fuzz/report/phrases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fuzz/features.h"
#include "support/text.h"

namespace plumbline::fuzz {
namespace {

double share(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string values_of(const Array& array) {
  constexpr std::size_t kMostListed = 16;
  return with_native_type(array.type, [&](auto zero) {
    const auto values = array.as<decltype(zero)>();
    if (values.empty()) return std::string("no values");
    if (values.size() == 1) return fmt::format("{}", values[0]);
    if (std::equal(array.bytes.begin() + sizeof zero, array.bytes.end(), array.bytes.begin())) {
      return fmt::format("all {}", values[0]);
    }
    const bool all = values.size() <= kMostListed;
    return fmt::format("{}{}", fmt::join(values.first(all ? values.size() : 4), ", "), all ? "" : ", ...");
  });
}

std::string describe(const ir::Field& field, const Array& array, const ir::Origins& origins) {
  std::string text = values_of(array);
  if (!array.shape.empty()) text += fmt::format("; shape ({})", fmt::join(array.shape, ", "));
  if (!field.dimensions.empty()) {
    const auto given = origins.by_field.find(field.name);
    const bool is_moved = given != origins.by_field.end() && std::ranges::any_of(given->second, std::identity());
    return is_moved ? fmt::format("{}, origin ({})", text, fmt::join(given->second, ", ")) : text;
  }
  if (const ir::Index3 origin = ir::origin_of(field, origins); origin != ir::Index3{} && field.axes != ir::Axes{}) {
    text += fmt::format(", origin ({}, {}, {})", origin.i, origin.j, origin.k);
  }
  return text;
}

std::vector<std::string> features_counted_in(const Summary& summary) {
  std::vector<std::string> names;
  for (const Identity& campaign : summary.campaigns) {
    for (const std::string& name : feature_names(campaign.language)) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

}  // namespace

Facts facts_of(const Summary& summary) {
  const Tally& tally = summary.tally;
  const auto of_programs = [&](const char* name) {
    return fmt::format("{} ({:.1f}%)", tally.total(name), 100 * share(tally.total(name), tally.total("programs")));
  };
  std::vector<std::uint64_t> seeds;
  for (const Identity& campaign : summary.campaigns) seeds.push_back(campaign.seed);

  Facts facts{{"programs", fmt::format("{} in {:.1f} s, {:.2f} a second, seed {}", tally.total("programs"),
                                       summary.seconds, summary.programs_per_second, fmt::join(seeds, ", "))}};
  for (const auto& [backend, version] : summary.versions) {
    const auto decided = tally.decided.find(backend);
    facts.emplace_back(backend,
                       fmt::format("{} decided; {}", decided == tally.decided.end() ? 0 : decided->second, version));
  }
  for (const char* name : {"passed", "failed", "undecided", "discarded"}) facts.emplace_back(name, of_programs(name));
  for (const char* name : {"unsupported", "errors"}) {
    if (tally.total(name) > 0) facts.emplace_back(name, of_programs(name));
  }
  if (tally.total("unchecked_inputs") > 0) facts.emplace_back("inputs not checked", of_programs("unchecked_inputs"));
  facts.emplace_back("with a loose point", of_programs("loose"));
  facts.emplace_back("needing witnesses", of_programs("witnessed"));
  if (tally.total("probes") > 0) facts.emplace_back("probes passed", std::to_string(tally.total("probes")));
  if (tally.total("strict") > 0) facts.emplace_back("held to strict", of_programs("strict"));
  if (tally.total("large") > 0) facts.emplace_back("with a large call", of_programs("large"));
  facts.emplace_back("calls",
                     fmt::format("{}, and {} discarded", tally.total("calls"), tally.total("discarded_calls")));
  const bool are_live = std::ranges::all_of(
      summary.campaigns, [](const Identity& each) { return each.language == ir::Language::GTScript; });
  facts.emplace_back(are_live ? "live statements" : "statements", fmt::format("{} at the median", tally.median_live()));
  const std::size_t features = features_counted_in(summary).size();
  facts.emplace_back("feature pairs", fmt::format("{} of {}", tally.pairs.size(), features * (features - 1) / 2));
  return facts;
}

Facts facts_of(const Finding& finding) {
  const front::Case& saved = finding.saved;
  Facts facts;
  if (finding.language == ir::Language::GTScript)
    facts.emplace_back("domain", fmt::format("{}x{}x{}", saved.domain.i, saved.domain.j, saved.domain.k));
  for (const ir::Field& field : finding.parameters) {
    const auto array = saved.inputs.arrays.find(field.name);
    if (array == saved.inputs.arrays.end()) continue;
    facts.emplace_back("`" + field.name + "`", describe(field, array->second, saved.origins));
  }
  const std::string& pass = finding.signature.pass;
  if (pass != kUnknownPass) facts.emplace_back("pass at fault", pass == kNoPass ? "none: it fails with all off" : pass);
  if (!finding.cures.empty()) facts.emplace_back("goes away with", fmt::format("{}", fmt::join(finding.cures, " or ")));
  std::string size = counted(finding.statements, "statement");
  if (finding.original_statements > finding.statements) size += fmt::format(", from {}", finding.original_statements);
  facts.emplace_back("size", finding.shrunk ? size : size + "; `plumbline reduce` may shrink it further");
  if (finding.program && finding.found().seed) {
    facts.emplace_back("found by", fmt::format("program {} of seed {}", *finding.program, *finding.found().seed));
  }
  return facts;
}

std::string title_of(const Finding& finding) { return finding.found().backend + ": " + finding.signature.symptom; }

std::string headline_of(const Summary& summary) {
  const std::int64_t fresh = summary.new_findings(), known = std::ssize(summary.findings) - fresh;
  const std::string noun = known > 0 ? "new finding" : "finding";
  return fmt::format("{}{} in {}{}", fresh == 0 ? "no " + noun : counted(fresh, noun),
                     known > 0 ? fmt::format(" ({} known)", known) : "",
                     counted(summary.tally.total("programs"), "program"),
                     summary.status() == verify::Status::NoVerdict ? ", but no verdict" : "");
}

std::string frequency_of(const Listed& listed) {
  const std::string seen = "seen " + counted(listed.failures, "time");
  return listed.presumed == 0 ? seen : fmt::format("{}, {} of them not shrunk", seen, listed.presumed);
}

std::vector<std::pair<std::string, double>> feature_shares(const Summary& summary) {
  std::vector<std::pair<std::string, double>> shares;
  for (const std::string& feature : features_counted_in(summary)) {
    const auto count = summary.tally.features.find(feature);
    shares.emplace_back(
        feature, count == summary.tally.features.end() ? 0 : share(count->second, summary.tally.decided_programs()));
  }
  return shares;
}

std::vector<std::pair<std::string, double>> pass_shares(const Summary& summary) {
  std::vector<std::pair<std::string, double>> shares;
  for (const auto& [name, count] : summary.tally.passes) {
    const auto decided = summary.tally.decided.find(name.substr(0, name.rfind('/')));
    shares.emplace_back(name, decided == summary.tally.decided.end() ? 0 : share(count, decided->second));
  }
  return shares;
}

std::string percent(double share) { return share > 0 && share < 0.01 ? "<1%" : fmt::format("{:.0f}%", 100 * share); }

}  // namespace plumbline::fuzz
