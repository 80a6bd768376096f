#include "fuzz/campaign/restart.h"

#include <fmt/format.h>

#include <algorithm>

#include "fuzz/known.h"
#include "support/files.h"

namespace plumbline::fuzz {
namespace {

namespace fs = std::filesystem;

Folder first_without_shard(const fs::path& parent, std::int64_t shard) {
  for (int number = 1;; ++number) {
    if (Folder each(parent / std::to_string(number)); !fs::exists(each.file_of(shard, "json"))) return each;
  }
}

void move_cases(const Campaign& campaign, const fs::path& from, const fs::path& to) {
  for (const fs::path& each : campaign.own_cases_below(from)) {
    remove_case(to / each.filename());
    fs::rename(each, to / each.filename());
  }
}

/// It starts with the shard's first program, so that it is neither replaced nor dropped as programs run again.
std::string name_to_carry(const fs::path& earlier_case, std::int64_t shard) {
  const std::string prefix = fmt::format("{:06}-earlier-", shard), name = earlier_case.filename();
  return name.starts_with(prefix) ? name : prefix + name;
}

/// The new run may end long before it comes to the program that found it.
void carry_over_unless_fixed(const Campaign& campaign, const fs::path& earlier_case, const Folder& folder) {
  Finding finding = load_finding(earlier_case);
  const auto is_fixed_on = [&](const Subject& subject) {
    return !KnownFaults({finding}, subject.setup).fixed().empty();
  };
  if (std::ranges::any_of(campaign.experiment.subjects, is_fixed_on)) return;
  const fs::path place = folder.pending() / name_to_carry(earlier_case, campaign.shard);
  remove_case(place);
  save_finding(place, finding);
}

/// The state moves last, so a run that is killed here does the rest next time.
Folder set_aside(const Campaign& campaign, const Folder& folder) try {
  Folder earlier = first_without_shard(folder.path() / "earlier", campaign.shard);
  earlier.open(folder.identity());
  move_cases(campaign, folder.findings(), earlier.findings());
  move_cases(campaign, folder.pending(), earlier.pending());
  for (const fs::path& each : campaign.own_cases_below(earlier.path())) carry_over_unless_fixed(campaign, each, folder);
  fs::rename(folder.file_of(campaign.shard, "json"), earlier.file_of(campaign.shard, "json"));
  return earlier;
} catch (const fs::filesystem_error& error) {
  throw file_error(error.path1(), "cannot set the earlier results aside: " + error.code().message(), "give a new --out",
                   "unwritable-file");
}

}  // namespace

ShardState state_to_go_on_from(const Campaign& campaign, const Folder& folder) {
  ShardState state = folder.load(campaign.shard).value_or(ShardState{});
  const std::int64_t done = state.tally.total("programs");
  if (done > 0 && state.build == campaign.build) {
    campaign.on_news(
        fmt::format("resuming {}: {} programs were run before, and are not run again", folder.path().string(), done));
    return state;
  }
  if (done > 0 || (!state.build.empty() && state.build != campaign.build)) {
    campaign.on_news(fmt::format(
        "Plumbline or a backend has changed, so the campaign starts again; its {} programs so far are in {}", done,
        set_aside(campaign, folder).path().string()));
    state = {};
  }
  state.build = campaign.build;
  state.versions.clear();
  for (const Subject& subject : campaign.experiment.subjects) {
    if (!subject.is_control) state.versions.emplace(subject.setup.backend->name(), subject.version);
  }
  return state;
}

}  // namespace plumbline::fuzz
