#include "fuzz/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "support/text.h"

namespace plumbline::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kMostUndecidedPercent = 1;

using CasesByShard = std::map<std::int64_t, std::vector<fs::path>>;

CasesByShard cases_of(const Folder& folder, std::int64_t shards) {
  CasesByShard cases;
  for (const fs::path& part : {folder.findings(), folder.pending()}) {
    // An archive of the folder may have dropped one that was empty.
    if (std::error_code ignored; !fs::exists(part, ignored)) continue;
    for (const fs::path& path : cases_below(part)) cases[program_in_name(path) % shards].push_back(path);
  }
  return cases;
}

class Collector {
 public:
  explicit Collector(const std::vector<Finding>& known) : known_(known) {}

  void add_campaign(const Identity& identity) { summary_.campaigns.push_back(identity); }

  void add_shard(std::int64_t shard, const ShardState& state) {
    const Identity& identity = summary_.campaigns.back();
    const std::int64_t programs = state.tally.total("programs");
    summary_.shards.push_back({identity.seed, shard, identity.shards, state.state, state.reason, programs});
    summary_.tally += state.tally;
    for (const auto& [backend, version] : state.versions) add_version(backend, version);
    summary_.seconds = std::max(summary_.seconds, state.seconds);
    if (state.seconds > 0) summary_.programs_per_second += static_cast<double>(programs) / state.seconds;
    for (const std::string& error : state.errors) summary_.doubts.push_back("error in Plumbline, " + error);
    for (const std::string& line : state.lacking) summary_.doubt(line);
  }

  void add_findings(const Folder& folder, const std::vector<fs::path>& cases, const ShardState& state) {
    doubt_missing_findings(folder, cases, state);
    for (const fs::path& path : cases) {
      Listed listed{load_finding(path)};
      for (const Bucket& bucket : state.buckets) {
        if (bucket.finding != path.filename()) continue;
        listed.failures += bucket.failures;
        listed.presumed += bucket.presumed;
      }
      listed.failures = std::max<std::int64_t>(listed.failures, 1);
      listed.known = is_known(known_, listed.finding, state.fixed);
      all_.push_back(std::move(listed));
    }
  }

  Summary finish() {
    merge_findings();
    for (const ShardSummary& shard : summary_.shards) doubt(shard);
    doubt_undecided_programs();
    if (summary_.tally.decided.empty()) {
      summary_.doubts.emplace_back("no program was decided");
      return summary_;
    }
    for (const auto& [backend, version] : summary_.versions) {
      if (!summary_.tally.decided.contains(backend)) summary_.doubts.push_back("no program was decided on " + backend);
    }
    return summary_;
  }

 private:
  void add_version(const std::string& backend, const std::string& version) {
    if (!versions_.emplace(backend, version).second) return;
    std::string& all = summary_.versions[backend];
    all += (all.empty() ? "" : "; and ") + version;
  }

  /// A resumed run forgets the names of those that are gone, but not how many programs failed.
  void doubt_missing_findings(const Folder& folder, const std::vector<fs::path>& cases, const ShardState& state) {
    std::int64_t unexplained = state.tally.total("failed");
    for (const Bucket& bucket : state.buckets) {
      unexplained -= bucket.failures;
      if (std::ranges::any_of(cases, [&](const fs::path& each) { return each.filename() == bucket.finding; })) continue;
      summary_.doubt(
          fmt::format("the finding {} is missing: put it back", (folder.findings() / bucket.finding).string()));
    }
    if (unexplained <= 0) return;
    summary_.doubt(fmt::format("{} failed, whose findings are missing from {}", counted(unexplained, "program"),
                               folder.findings().string()));
  }

  void doubt_undecided_programs() {
    const std::int64_t undecided = summary_.tally.total("undecided"), programs = summary_.tally.total("programs");
    if (100 * undecided <= kMostUndecidedPercent * programs) return;
    summary_.doubt(fmt::format("{} of {} are undecided, which is over {}%: a fault may hide among them", undecided,
                               counted(programs, "program"), kMostUndecidedPercent));
  }

  void merge_findings() {
    const auto rank = [](const Listed& listed) { return std::tuple(!listed.finding.shrunk, listed.finding.program); };
    std::stable_sort(all_.begin(), all_.end(), [&](const Listed& a, const Listed& b) { return rank(a) < rank(b); });
    std::vector<Listed>& merged = summary_.findings;
    for (Listed& listed : all_) {
      const auto earlier = std::find_if(merged.begin(), merged.end(), [&](const Listed& other) {
        return other.known == listed.known && repeats(other.finding, listed.finding);
      });
      if (earlier == merged.end()) {
        merged.push_back(std::move(listed));
      } else {
        earlier->failures += listed.failures;
        earlier->presumed += listed.finding.shrunk ? listed.presumed : listed.failures;
      }
    }
    std::stable_partition(merged.begin(), merged.end(), [](const Listed& listed) { return !listed.known; });
  }

  void doubt(const ShardSummary& shard) {
    if (shard.state == RunState::Finished && shard.reason.empty()) return;
    std::string line = shard.shards == 1 ? "the campaign" : fmt::format("shard {}/{}", shard.shard, shard.shards);
    if (summary_.campaigns.size() > 1) line += fmt::format(" of seed {}", shard.seed);
    if (shard.state == RunState::Missing) {
      line += " is missing: it has not started, or its folder was not given";
    } else {
      const char* verb = shard.state == RunState::Running       ? "is still "
                         : shard.state == RunState::Interrupted ? "was "
                                                                : "";
      line += fmt::format(" {}{} after {} programs", verb, name_of(shard.state), shard.programs);
    }
    summary_.doubts.push_back(shard.reason.empty() ? line : line + ": " + shard.reason);
  }

  const std::vector<Finding>& known_;
  Summary summary_;
  std::vector<Listed> all_;
  std::set<std::pair<std::string, std::string>> versions_;  ///< Each with its backend's name.
};

/// A shard that was run in several folders is counted once, where it got furthest.
void add_campaign(const Identity& identity, const std::vector<Folder>& folders, Collector& collector) {
  collector.add_campaign(identity);
  std::vector<CasesByShard> cases;
  for (const Folder& folder : folders) cases.push_back(cases_of(folder, identity.shards));
  for (std::int64_t shard = 0; shard < identity.shards; ++shard) {
    std::optional<ShardState> furthest;
    for (std::size_t n = 0; n < folders.size(); ++n) {
      // Before the state is read, so that a shard that finishes in between is not taken for dead.
      const bool running = folders[n].is_running(shard);
      std::optional<ShardState> state = folders[n].load(shard);
      collector.add_findings(folders[n], cases[n][shard], state.value_or(ShardState{}));
      if (!state || (furthest && furthest->tally.total("programs") >= state->tally.total("programs"))) continue;
      if (state->state == RunState::Running && !running) state->state = RunState::Died;
      furthest = std::move(state);
    }
    collector.add_shard(shard, furthest.value_or(ShardState{RunState::Missing}));
  }
}

}  // namespace

void Summary::doubt(const std::string& line) {
  if (std::ranges::count(doubts, line) == 0) doubts.push_back(line);
}

std::int64_t Summary::new_findings() const {
  return std::count_if(findings.begin(), findings.end(), [](const Listed& listed) { return !listed.known; });
}

verify::Status Summary::status() const {
  if (new_findings() > 0) return verify::Status::Fault;
  return doubts.empty() ? verify::Status::Agreed : verify::Status::NoVerdict;
}

std::string Summary::verdict() const {
  if (new_findings() > 0) return findings.front().finding.found().verdict;
  return std::string(name_of(doubts.empty() ? verify::Verdict::WithinBounds : verify::Verdict::Undecided));
}

Summary summarise(const Folder& folder, std::int64_t shard, const ShardState& state,
                  const std::vector<Finding>& known) {
  const Identity identity = folder.identity();
  Collector collector(known);
  collector.add_campaign(identity);
  collector.add_shard(shard, state);
  collector.add_findings(folder, cases_of(folder, identity.shards)[shard], state);
  return collector.finish();
}

Summary summarise(const std::vector<Folder>& folders, const std::vector<Finding>& known) {
  std::vector<std::pair<Identity, std::vector<Folder>>> campaigns;
  std::set<fs::path> seen;
  for (const Folder& folder : folders) {
    const Identity identity = folder.identity();
    if (!seen.insert(fs::canonical(folder.path())).second) continue;
    auto same =
        std::find_if(campaigns.begin(), campaigns.end(), [&](const auto& other) { return other.first == identity; });
    if (same == campaigns.end()) same = campaigns.insert(same, {identity, {}});
    same->second.push_back(folder);
  }
  Collector collector(known);
  for (const auto& [identity, parts] : campaigns) add_campaign(identity, parts, collector);
  return collector.finish();
}

}  // namespace plumbline::fuzz
