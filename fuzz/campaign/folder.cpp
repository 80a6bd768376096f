#include "fuzz/campaign/folder.h"

#include <fmt/format.h>

#include <algorithm>

#include "fuzz/features.h"
#include "fuzz/reduce.h"
#include "support/files.h"

namespace plumbline::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr const char* kManifest = "campaign.json";

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw file_error(path, "cannot make this folder: " + error.message(), "", "unwritable-file");
}

/// Whether a campaign could overwrite a file of the user's, or take a folder of theirs for its own.
bool is_in_use(const fs::path& path) {
  constexpr const char* kOurs[] = {"findings",    "pending",   "earlier", "report.html",
                                   "report.json", "junit.xml", "job.sh"};
  std::error_code ignored;
  return std::any_of(std::begin(kOurs), std::end(kOurs),
                     [&](const char* name) { return fs::exists(path / name, ignored); });
}

RunState run_state_from(const Stored& stored) {
  for (const RunState state : {RunState::Running, RunState::Finished, RunState::Interrupted, RunState::Stopped}) {
    if (name_of(state) == stored.text()) return state;
  }
  stored.refuse("a shard's state");
}

Json to_json(const Bucket& bucket) {
  return Json::object({{"signature", to_json(bucket.signature)},
                       {"finding", bucket.finding},
                       {"matches", bucket.matches},
                       {"failures", bucket.failures},
                       {"presumed", bucket.presumed},
                       {"last_shrunk", bucket.last_shrunk}});
}

}  // namespace

Json to_json(const Identity& identity) {
  return Json::object({{"seed", identity.seed},
                       {"backends", identity.backends},
                       {"features", identity.features},
                       {"statements", identity.statements},
                       {"policy", identity.policy},
                       {"max_width", or_null(identity.max_width)},
                       {"shards", identity.shards},
                       {"unsteered", identity.unsteered},
                       {"rigorous", identity.rigorous},
                       {"port_ulps", identity.port_ulps},
                       {"language", ir::spelling_of(identity.language)}});
}

fs::path Folder::file_of(std::int64_t shard, std::string_view extension) const {
  return path_ / fmt::format("shard-{}.{}", shard, extension);
}

bool Folder::holds_campaign() const {
  std::error_code ignored;
  return fs::exists(path_ / kManifest, ignored);
}

Identity Folder::identity() const {
  if (!holds_campaign()) {
    throw file_error(path_, fmt::format("no campaign is here: there is no {}", kManifest),
                     "give the folder that `plumbline fuzz` wrote to", "bad-campaign");
  }
  const Stored stored = Stored::read(path_ / kManifest);
  const std::int64_t format = stored["format"].integer();
  if (format < 1) stored["format"].refuse("a format's number");
  if (format > kCampaignFormat) {
    throw file_error(path_ / kManifest,
                     fmt::format("this campaign has format {}, and this release of Plumbline reads up to format {}",
                                 format, kCampaignFormat),
                     "use a newer release", "newer-format");
  }
  Identity identity{stored["seed"].natural(), stored["backends"].texts(), stored["features"].text(),
                    stored["statements"].integer(), stored["policy"].text()};
  if (stored["max_width"].present()) identity.max_width = stored["max_width"].number();
  identity.shards = stored["shards"].integer();
  identity.unsteered = stored["unsteered"].flag();
  identity.rigorous = stored["rigorous"].flag();
  if (stored["port_ulps"].present()) identity.port_ulps = port_ulps_from(stored["port_ulps"]);
  if (stored["language"].present()) {
    const std::optional<ir::Language> language = ir::language_named(stored["language"].text());
    if (!language) stored["language"].refuse("a language");
    identity.language = *language;
  }
  if (identity.shards < 1 || identity.shards > kMaxShards) stored["shards"].refuse("a number of shards");
  return identity;
}

void Folder::open(const Identity& wanted) const {
  make_folder(path_);
  // In this order, since another shard may be starting the same campaign, and it writes the manifest first.
  const bool in_use = is_in_use(path_);
  if (!holds_campaign()) {
    if (in_use) {
      throw file_error(path_, "this folder holds no campaign, but has files that one would replace",
                       "give a new or empty folder", "bad-campaign");
    }
    Json manifest{{"format", wanted.language == ir::Language::GTScript ? 1 : kCampaignFormat}};
    manifest.update(to_json(wanted));
    write_file(path_ / kManifest, dump(manifest, 2) + "\n");
  }
  const Json there = to_json(identity()), here = to_json(wanted);
  for (const auto& [key, value] : here.items()) {
    if (value == there.at(key)) continue;
    throw file_error(path_,
                     fmt::format("this folder holds another campaign: its `{}` is {}, not {}", key, dump(there.at(key)),
                                 dump(value)),
                     "repeat its options to resume it, or give another --out", "other-campaign");
  }
  make_folder(findings());
  make_folder(pending());
}

std::optional<ShardState> Folder::load(std::int64_t shard) const {
  if (std::error_code ignored; !fs::exists(file_of(shard, "json"), ignored)) return std::nullopt;
  const Stored stored = Stored::read(file_of(shard, "json"));
  ShardState state{run_state_from(stored["state"]), stored["reason"].text(), tally_from(stored["tally"])};
  for (const Stored& bucket : stored["buckets"].items()) {
    state.buckets.push_back({signature_from(bucket["signature"]), bucket["finding"].text(), bucket["matches"].integer(),
                             bucket["failures"].integer(), bucket["presumed"].integer(),
                             bucket["last_shrunk"].integer()});
  }
  state.errors = stored["errors"].texts();
  for (const std::string& name : stored["versions"].keys()) state.versions[name] = stored["versions"][name].text();
  state.seconds = stored["seconds"].number();
  state.seconds_this_round = stored["seconds_this_round"].number();
  state.build = stored["build"].text();
  state.lacking = stored["lacking"].texts();
  state.fixed = stored["fixed"].texts();
  return state;
}

void Folder::save(std::int64_t shard, const ShardState& state) const {
  Json buckets = Json::array();
  for (const Bucket& bucket : state.buckets) buckets.push_back(to_json(bucket));
  const Json json = Json::object({{"state", name_of(state.state)},
                                  {"reason", state.reason},
                                  {"seconds", state.seconds},
                                  {"seconds_this_round", state.seconds_this_round},
                                  {"versions", state.versions},
                                  {"build", state.build},
                                  {"lacking", state.lacking},
                                  {"fixed", state.fixed},
                                  {"errors", state.errors},
                                  {"buckets", buckets},
                                  {"tally", to_json(state.tally)}});
  write_file(file_of(shard, "json"), dump(json) + "\n");
}

std::int64_t program_in_name(const fs::path& path) {
  return std::max<std::int64_t>(0, std::strtoll(path.filename().c_str(), nullptr, 10));
}

Folder choose_folder(const fs::path& parent, const Identity& identity, std::int64_t shard) {
  make_folder(parent);
  std::int64_t last = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent)) {
    last = std::max<std::int64_t>(last, std::atoi(entry.path().filename().c_str()));
  }
  const Folder latest(parent / std::to_string(last));
  if (latest.holds_campaign() && latest.identity() == identity && !latest.is_running(shard)) {
    const std::optional<ShardState> state = latest.load(shard);
    if (!state || state->state != RunState::Finished) return latest;
  }
  for (std::error_code error;;) {
    const fs::path fresh = parent / std::to_string(++last);
    if (fs::create_directory(fresh, error) || error) return Folder(fresh);
  }
}

}  // namespace plumbline::fuzz
