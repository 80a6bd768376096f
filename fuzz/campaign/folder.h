// A campaign on disk. Each file is replaced in one step, so a kill or a full disk leaves a folder that can be resumed.
//
//   campaign.json    the format, and the settings that decide what is run
//   shard-I.json     how far shard I has come; shard-I.lock is held while it runs, and names its machine
//   findings/NAME/   a case for each distinct fault
//   pending/NAME/    failures that have been seen but not yet shrunk or matched
//   earlier/N/       what was here before Plumbline or a backend changed, as a campaign of its own
#pragma once

#include "fuzz/campaign/tally.h"
#include "fuzz/signature.h"

namespace plumbline::fuzz {

/// The newest format that this release reads. It writes that for Fortran, and 1 for GTScript.
inline constexpr std::int64_t kCampaignFormat = 2;
inline constexpr std::int64_t kMaxShards = 100'000;

/// What decides the results. A folder takes only runs that agree on all of it.
struct Identity {
  std::uint64_t seed = 0;
  std::vector<std::string> backends;  ///< As they were asked for. None means each of ours that is available.
  std::string features;
  std::int64_t statements = 0;
  std::string policy;
  std::optional<double> max_width;
  std::int64_t shards = 1;
  bool unsteered = false;
  bool rigorous = false;
  std::int64_t port_ulps = interp::kDefaultPortUlps;
  ir::Language language = ir::Language::GTScript;

  bool operator==(const Identity&) const = default;
};

/// Failures that look alike, and the finding that they are put down to.
struct Bucket {
  Signature signature;           ///< As such failures show it before they are shrunk.
  std::string finding;           ///< A name in `findings/`.
  std::int64_t matches = 0;      ///< Failures that looked like this, whatever they shrank to.
  std::int64_t failures = 0;     ///< Those that are put down to the finding.
  std::int64_t presumed = 0;     ///< Those among them that were not shrunk.
  std::int64_t last_shrunk = 0;  ///< A count of the shard's programs.
};

enum class RunState : std::uint8_t {
  Running,
  Finished,
  Interrupted,  ///< By a signal.
  Stopped,      ///< By an error.
  Died,         ///< Never stored: it says that it is running, and is not.
  Missing,      ///< Never stored: it has left no state.
};

constexpr std::string_view name_of(RunState state) {
  constexpr std::string_view names[] = {"running", "finished", "interrupted", "stopped", "died", "missing"};
  return names[static_cast<std::size_t>(state)];
}

struct ShardState {
  RunState state = RunState::Running;
  std::string reason;  ///< Why it stopped, or what a finished run left undecided.
  Tally tally;         ///< Of the shard's first `tally.total("programs")` programs, without a gap.
  std::vector<Bucket> buckets;
  std::vector<std::string> errors;              ///< The first few faults of Plumbline's own.
  std::map<std::string, std::string> versions;  ///< Of each backend.
  double seconds = 0;                           ///< Over all runs.
  double seconds_this_round = 0;                ///< Since it last finished: what counts against `--time`.
  std::string build;                            ///< As in `Campaign`, when its programs ran.
  std::vector<std::string> lacking;             ///< As in `Campaign`, when any of its programs ran.
  std::vector<std::string> fixed;               ///< The keys of known findings that passed in its last run.
};

class Folder {
 public:
  explicit Folder(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path findings() const { return path_ / "findings"; }
  [[nodiscard]] std::filesystem::path pending() const { return path_ / "pending"; }
  [[nodiscard]] std::filesystem::path file_of(std::int64_t shard, std::string_view extension) const;

  [[nodiscard]] bool holds_campaign() const;

  /// All of these throw `InputError`.
  [[nodiscard]] Identity identity() const;
  /// Starts a campaign in a new or empty folder, or checks that the one that is there is the same.
  void open(const Identity& identity) const;
  [[nodiscard]] std::optional<ShardState> load(std::int64_t shard) const;
  void save(std::int64_t shard, const ShardState& state) const;

  /// Whether another process runs the shard, on any machine.
  [[nodiscard]] bool is_running(std::int64_t shard) const;

 private:
  std::filesystem::path path_;
};

/// Keeps other processes out of a shard for as long as this one lives.
class ShardLock {
 public:
  /// Throws `InputError` if another holds it. Where only signs of life can tell, it may wait two minutes for one.
  ShardLock(const Folder& folder, std::int64_t shard);
  ShardLock(const ShardLock&) = delete;
  ShardLock& operator=(const ShardLock&) = delete;
  ~ShardLock();

 private:
  int descriptor_;
};

/// The number that the name of a case in `findings/` or `pending/` starts with, or zero.
[[nodiscard]] std::int64_t program_in_name(const std::filesystem::path& path);

/// The folder for a run that names none: the last of `parent/1`, `parent/2`, ... if this run would resume it, else a
/// new one.
[[nodiscard]] Folder choose_folder(const std::filesystem::path& parent, const Identity& identity, std::int64_t shard);

[[nodiscard]] Json to_json(const Identity& identity);

}  // namespace plumbline::fuzz
