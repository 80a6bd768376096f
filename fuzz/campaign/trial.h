// The work on one generated program. It runs in a process of the pool, and leaves its cases in the campaign's folder.
#pragma once

#include "fuzz/campaign/folder.h"
#include "fuzz/generate.h"
#include "fuzz/known.h"

namespace plumbline::fuzz {

/// A backend under test. Options that its setup does not give vary from program to program.
struct Subject {
  Setup setup;
  std::string version;
  std::shared_ptr<KnownFaults> known = std::make_shared<KnownFaults>();  ///< `run_campaign` fills it.
  bool is_control = false;  ///< It runs only where a transformer is wrong, as `fuzz/control.h` says.
};

/// All that the outcome of a trial depends on, but for the program's number.
struct Experiment {
  std::uint64_t seed = 0;
  GeneratorSettings generator;
  std::vector<Subject> subjects;
};

/// A failure whose case lies in `pending/`.
struct Suspect {
  std::int64_t subject = 0;
  std::string name;
  Signature signature;
  std::string known_as;  ///< As in `Finding`.
};

struct Trial {
  Tally tally;
  std::vector<Suspect> suspects;
};

/// What a finding tells a campaign to keep away from.
struct Obstacle {
  Pattern pattern;
  std::string backend;
  backend::Settings detour;  ///< If there is one, programs with the pattern run with these, and are not passed over.
};

/// Programs that one process works on. All but the leader go into one stencil for the backends that want packs.
struct Batch {
  std::int64_t leader = 0;  ///< A resumed batch may not hold it.
  std::vector<std::int64_t> indices;
  std::vector<Pattern> shunned;
  std::int64_t stride = 1;  ///< From one number to the next.
  std::vector<Obstacle> detours;
};

/// Generates the programs and runs each on each subject. A failure is held against what is known, and then saved.
/// Throws `backend::Unavailable` if a backend or the disk gives out.
[[nodiscard]] std::vector<Trial> run_batch(const Experiment& experiment, const Batch& batch, const Folder& folder);

/// Shrinks the case of `suspect`, and saves the result as `shrunk_name`. False if it does not fail a second time, or
/// is known beyond doubt. Throws `backend::Unavailable` likewise.
[[nodiscard]] bool shrink_suspect(const Experiment& experiment, const Suspect& suspect, const Folder& folder,
                                  const ShrinkOptions& options);

/// A name in `pending/`.
[[nodiscard]] inline std::string shrunk_name(const Suspect& suspect) { return suspect.name + ".shrunk"; }

/// Replaces `folder`. Throws `backend::Unavailable`.
void save_pending(const std::filesystem::path& folder, Finding& finding);

/// Removes a case so that it is never seen in part.
void remove_case(const std::filesystem::path& folder);

[[nodiscard]] Json to_json(const Trial& trial);
[[nodiscard]] Trial trial_from(const Stored& stored);

}  // namespace plumbline::fuzz
