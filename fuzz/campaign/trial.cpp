#include "fuzz/campaign/trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "backend/failure.h"
#include "fuzz/campaign/kinds.h"
#include "fuzz/campaign/sweep_run.h"
#include "fuzz/campaign/trial_run.h"

namespace plumbline::fuzz {
namespace {

namespace fs = std::filesystem;
using verify::Verdict;

/// A pack has one precision for its literals, gives its own names, and is printed without sugar.
constexpr FeatureSet kUnpackable{Feature::Literal32, Feature::CollidingNames, Feature::External, Feature::Function};
/// Each of these is in a third of the packs, whose programs then have more inputs in common.
constexpr FeatureSet kKindsOfField{Feature::DataDims, Feature::Table,     Feature::FlatField,
                                   Feature::Float32,  Feature::NarrowInt, Feature::BoolField};

Setup setup_for(const Experiment& experiment, std::int64_t index, std::int64_t subject,
                backend::Settings preferred = {}) {
  Setup setup = experiment.subjects[subject].setup;
  setup.options.merge(preferred);
  const interp::ErrorModel model = setup.target().model;
  for (const auto& option : choose_options(experiment.seed, index, setup.backend->switches(), setup.options)) {
    Setup varied = setup;
    varied.options.insert(option);
    // An option such as `fast-math` would change the question, so only the user may set it.
    if (varied.target().model == model) setup = varied;
  }
  return setup;
}

/// A compiler that needs packs also takes about a second for each loop nest. So most programs are single blocks of
/// half the size, which share a few nests, and one in so many has several blocks and a third of the size.
std::int64_t programs_for_one_of_several_blocks(const Experiment& experiment) {
  const auto is_dense = [](const Subject& subject) { return subject.setup.backend->profile().dense_packs; };
  return std::ranges::any_of(experiment.subjects, is_dense) ? 8 : 4;
}

GeneratorSettings settings_for_pack(const Experiment& experiment, GeneratorSettings settings, const Batch& batch,
                                    std::int64_t index) {
  if (settings.language == ir::Language::Next) {
    settings.shared = share_calls(experiment.seed, batch.leader, 1);
    return settings;
  }
  const std::int64_t period = programs_for_one_of_several_blocks(experiment);
  settings.one_block = (index - batch.leader) / batch.stride % period != 0 && settings.features.included.empty();
  settings.statements = settings.one_block ? (settings.statements + 1) / 2 : (settings.statements + 2) / 3;
  settings.shared = share_calls(experiment.seed, batch.leader, settings.calls, settings.features);
  FeatureSet left_out = kUnpackable;
  std::uint64_t bits = settings.shared.front().seed;
  for (const Feature kind : kKindsOfField.list()) {
    if (std::exchange(bits, bits / 3) % 3 != 0 && settings.features.included.empty()) left_out.add(kind);
  }
  settings.features.excluded = settings.features.excluded | (left_out - settings.features.included);
  return settings;
}

GeneratorSettings steered(const Experiment& experiment, const std::vector<Pattern>& patterns) {
  GeneratorSettings settings = experiment.generator;
  if (patterns.empty()) return settings;
  settings.shunned_forms = [&](const Pattern& forms) { return shows_any(forms, patterns); };
  settings.shunned = [&](const ir::Program& program) {
    return std::ranges::any_of(experiment.subjects, [&](const Subject& subject) {
      return shows_any(as_given_to(*subject.setup.backend, {"", program}).program, patterns);
    });
  };
  return settings;
}

backend::Settings detours_for(const Batch& batch, const backend::Backend& backend, const ir::Program& program) {
  const Pattern pattern = batch.detours.empty() ? Pattern() : pattern_of(program);
  backend::Settings options;
  for (const Obstacle& obstacle : batch.detours) {
    if (obstacle.backend == backend.name() && std::ranges::includes(pattern, obstacle.pattern))
      options.insert(obstacle.detour.begin(), obstacle.detour.end());
  }
  return options;
}

GeneratorSettings settings_at(const Experiment& experiment, GeneratorSettings settings, const Batch& batch,
                              std::int64_t index) {
  const auto has = [&](auto holds) {
    return std::ranges::any_of(experiment.subjects,
                               [&](const Subject& each) { return holds(each.setup.backend->profile()); });
  };
  settings.mixed = tests_widths(index, settings);
  if (index != batch.leader) return settings_for_pack(experiment, settings, batch, index);
  settings.large = has([](const backend::Profile& profile) { return profile.large; }) &&
                   tests_size(index, settings, has([](const backend::Profile& profile) { return profile.pack > 1; }));
  return settings;
}

Trial run_sweep_part(const Experiment& experiment, std::int64_t index, const sweep::Part& part, const Folder& folder) {
  TrialLog log(experiment, index, folder);
  for (std::int64_t subject = 0; subject < std::ssize(experiment.subjects); ++subject) {
    if (experiment.subjects[subject].is_control) continue;
    const backend::Settings quickest = experiment.subjects[subject].setup.backend->profile().pack_options;
    test_sweep_part(part, experiment.generator.language, subject,
                    strict_if_able(setup_for(experiment, index, subject, quickest)), log);
  }
  return log.finish(true);
}

std::map<std::int64_t, Trial> run_generated(const Experiment& experiment, const Batch& batch, const Folder& folder) {
  const GeneratorSettings alone = steered(experiment, batch.shunned);
  std::deque<TrialRun> runs;
  std::vector<TrialRun*> packed;
  for (const std::int64_t index : batch.indices) {
    TrialRun& run = runs.emplace_back(experiment, index, folder, settings_at(experiment, alone, batch, index));
    if (index != batch.leader && !run.calls().empty()) packed.push_back(&run);
  }
  for (std::int64_t subject = 0; subject < std::ssize(experiment.subjects); ++subject) {
    if (experiment.subjects[subject].is_control) continue;
    const backend::Backend& backend = *experiment.subjects[subject].setup.backend;
    const backend::Profile profile = backend.profile();
    const bool packs = profile.pack > 1;
    for (std::size_t n = 0; n < runs.size(); ++n) {
      const bool is_packed = packs && batch.indices[n] != batch.leader;
      if (is_packed || runs[n].calls().empty()) continue;
      const backend::Settings spared = detours_for(batch, backend, runs[n].program());
      runs[n].test(subject, setup_for(experiment, batch.indices[n], subject, spared));
    }
    if (packs) test_packed(packed, subject, setup_for(experiment, batch.leader + 1, subject, profile.pack_options));
  }
  std::map<std::int64_t, Trial> trials;
  for (std::size_t n = 0; n < runs.size(); ++n) trials[batch.indices[n]] = runs[n].finish();
  return trials;
}

}  // namespace

std::vector<Trial> run_batch(const Experiment& experiment, const Batch& batch, const Folder& folder) {
  std::map<std::int64_t, Trial> ended;
  Batch generated = batch;
  std::erase_if(generated.indices, [&](std::int64_t index) {
    const sweep::Part part = sweep_part_at(index, experiment.generator);
    if (!part.empty()) ended[index] = run_sweep_part(experiment, index, part, folder);
    return !part.empty();
  });
  ended.merge(run_generated(experiment, generated, folder));
  std::vector<Trial> trials;
  for (const std::int64_t index : batch.indices) trials.push_back(std::move(ended.at(index)));
  return trials;
}

void save_pending(const fs::path& folder, Finding& finding) {
  try {
    remove_case(folder);
    save_finding(folder, finding);
  } catch (const InputError& error) {
    throw backend::Unavailable(fmt::format("{} is {} on program {}, but the case cannot be saved: {}",
                                           finding.found().backend, finding.found().verdict,
                                           finding.program.value_or(0), error.diagnostic().message));
  }
}

bool shrink_suspect(const Experiment& experiment, const Suspect& suspect, const Folder& folder,
                    const ShrinkOptions& options) {
  if (!suspect.known_as.empty() && is_telling(suspect.signature.symptom)) return false;
  const Subject& subject = experiment.subjects[suspect.subject];
  Finding original = load_finding(folder.pending() / suspect.name);
  original.signature = suspect.signature;
  Failure failure{specimen_of(original.saved), subject.setup};
  failure.setup.options = options_in(original.found().backend, *failure.setup.backend);
  const Setup quick = built_soonest(failure.setup);
  failure.seen = observe(failure.specimen, quick);
  if (symptom_of(failure.seen.result) == suspect.signature.symptom || quick.options == failure.setup.options) {
    failure.setup = quick;
  } else {
    failure.seen = observe(failure.specimen, failure.setup);
  }
  // The strict policy goes into a finding only if the fault needs it.
  if (original.overrules && !failure.seen.is_fault()) {
    failure.setup = strict_if_able(failure.setup);
    failure.seen = observe(failure.specimen, failure.setup);
  }
  if (failure.seen.result.verdict == Verdict::Unavailable) throw backend::Unavailable(failure.seen.result.message);
  if (!failure.seen.is_fault()) return false;
  const Diagnosis diagnosis = subject.known->diagnose(std::move(failure), suspect.known_as, options);
  Finding shrunk = make_finding(diagnosis.reduction, original);
  if (diagnosis.known) shrunk.known_as = key_of(*diagnosis.known);
  save_pending(folder.pending() / shrunk_name(suspect), shrunk);
  return true;
}

void remove_case(const fs::path& folder) {
  std::error_code ignored;
  fs::remove(folder / "case.json", ignored);
  fs::remove_all(folder, ignored);
}

Json to_json(const Trial& trial) {
  Json suspects = Json::array();
  for (const Suspect& suspect : trial.suspects) {
    suspects.emplace_back(Json::object({{"subject", suspect.subject},
                                        {"name", suspect.name},
                                        {"signature", to_json(suspect.signature)},
                                        {"known_as", suspect.known_as}}));
  }
  return Json::object({{"tally", to_json(trial.tally)}, {"suspects", suspects}});
}

Trial trial_from(const Stored& stored) {
  Trial trial{tally_from(stored["tally"])};
  for (const Stored& suspect : stored["suspects"].items()) {
    trial.suspects.push_back({suspect["subject"].integer(), suspect["name"].text(),
                              signature_from(suspect["signature"]), suspect["known_as"].text()});
  }
  return trial;
}

}  // namespace plumbline::fuzz
