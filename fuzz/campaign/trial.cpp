#include "fuzz/campaign/trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <cstring>

#include "fuzz/finding.h"
#include "ir/opt/failure.h"

namespace plumbline::fuzz {
namespace {

namespace fs = std::filesystem;
using ir::Json;
using verify::Verdict;

Setup setup_for(const Experiment& experiment, std::int64_t index, std::int64_t subject) {
  Setup setup = experiment.subjects[subject].setup;
  const interp::ErrorModel model = setup.target().model;
  for (const auto& option :
       choose_options(experiment.seed, index, verify::switches_of(*setup.backend), setup.options)) {
    Setup varied = setup;
    varied.options.insert(option);
    // An option such as `fast-math` would change the question, so only the user may set it.
    if (varied.target().model == model) setup = varied;
  }
  return setup;
}

/// As in `000017-cpu`. A backend that is tested under several sets of options gets a number.
std::string name_for(const Experiment& experiment, std::int64_t index, std::int64_t subject) {
  const auto stem_of = [](const Subject& named) {
    std::string stem = named.setup.backend->name().substr(0, 32);
    std::replace_if(
        stem.begin(), stem.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
    return stem;
  };
  const std::string stem = stem_of(experiment.subjects[subject]);
  const auto earlier = std::count_if(experiment.subjects.begin(), experiment.subjects.begin() + subject,
                                     [&](const Subject& other) { return stem_of(other) == stem; });
  return fmt::format("{:06}-{}{}", index, stem, earlier == 0 ? "" : fmt::format("-{}", earlier + 1));
}

void save_pending(const fs::path& folder, Finding& finding) {
  try {
    remove_case(folder);
    save_finding(folder, finding);
  } catch (const ir::InputError& error) {
    throw opt::Unavailable(fmt::format("{} is {} on program {}, but the case cannot be saved: {}",
                                       finding.found().backend, finding.found().verdict, finding.program.value_or(0),
                                       error.diagnostic().message));
  }
}

/// A busy machine, a full disk or a scheduler's signal can bring these about, so they count only if they repeat.
bool needs_repeating(const verify::Result& result) {
  const auto mentions = [&](const char* word) { return result.message.find(word) != std::string::npos; };
  return result.verdict == Verdict::TimedOut || result.verdict == Verdict::Refused ||
         (result.verdict == Verdict::Crashed && (mentions(strsignal(SIGKILL)) || mentions(strsignal(SIGTERM))));
}

/// From best to worst.
enum class Outcome : std::uint8_t { Passed, Unsupported, Undecided, Failed };

Outcome outcome_of(Verdict verdict) {
  if (verdict == Verdict::Unsupported) return Outcome::Unsupported;
  if (verdict == Verdict::Undecided) return Outcome::Undecided;
  return status_of(verdict) == verify::Status::Fault ? Outcome::Failed : Outcome::Passed;
}

class TrialRun {
 public:
  TrialRun(const Experiment& experiment, std::int64_t index, const Folder& folder)
      : experiment_(experiment),
        index_(index),
        folder_(folder),
        generated_(generate(experiment.seed, index, experiment.generator)) {}

  Trial run() {
    Counts& totals = trial_.tally.totals;
    totals["programs"] = 1;
    keep_meaningful_calls();
    if (calls_.empty()) {
      totals["discarded"] = 1;
      return trial_;
    }
    Outcome worst = Outcome::Passed;
    for (std::int64_t subject = 0; subject < std::ssize(experiment_.subjects); ++subject) {
      worst = std::max(worst, test(subject));
    }
    constexpr const char* kNames[] = {"passed", "unsupported", "undecided", "failed"};
    totals[kNames[static_cast<std::size_t>(worst)]] = 1;
    if (!trial_.tally.decided.empty()) count_coverage();
    return trial_;
  }

 private:
  void keep_meaningful_calls() {
    for (const ir::Call& call : generated_.calls) {
      try {
        judges_.emplace_back(generated_.program, call);
        calls_.push_back(call);
        ++trial_.tally.totals["calls"];
      } catch (const ir::NoMeaning&) {
        ++trial_.tally.totals["discarded_calls"];
      }
    }
  }

  Outcome test(std::int64_t subject) {
    const Setup setup = setup_for(experiment_, index_, subject);
    const verify::Target target = setup.target();
    std::vector<verify::Execution> runs;
    Outcome worst = Outcome::Passed;
    for (std::size_t n = 0; n < calls_.size() && worst != Outcome::Failed; ++n) {
      // All calls go in one worker, but a backend that hangs is not waited for on each.
      if (n == runs.size()) {
        for (verify::Execution& run :
             verify::execute(target, generated_.program, std::span(calls_).subspan(n), setup.verify.timeout, true)) {
          runs.push_back(std::move(run));
        }
      }
      const auto specimen = [&] { return Specimen{generated_.source, generated_.program, calls_[n]}; };
      Observation seen{verify::judge_execution(judges_[n], runs[n], {target.model, setup.verify.max_width})};
      seen.arrays = std::move(runs[n].arrays);
      if (needs_repeating(seen.result)) seen = observe(specimen(), setup);
      if (seen.result.verdict == Verdict::Unavailable) throw opt::Unavailable(seen.result.message);
      if (seen.result.judgement && seen.result.judgement->loose > 0) trial_.tally.totals["loose"] = 1;
      worst = std::max(worst, outcome_of(seen.result.verdict));
      if (worst == Outcome::Failed) record({specimen(), setup, std::move(seen)}, subject);
    }
    if (worst == Outcome::Passed || worst == Outcome::Failed) trial_.tally.decided[target.backend->name()] = 1;
    // Only now is it known that the passes neither crash nor hang on this program.
    if (worst == Outcome::Passed) count_passes(target);
    return worst;
  }

  void record(const Failure& failure, std::int64_t subject) {
    Finding finding = make_finding(failure, std::string(kUnknownPass), experiment_.subjects[subject].version);
    finding.saved.found->seed = experiment_.seed;
    finding.program = index_;
    const std::string name = name_for(experiment_, index_, subject);
    save_pending(folder_.pending() / name, finding);
    finding.signature.pass = blame(failure);
    trial_.suspects.push_back({subject, name, finding.signature});
  }

  /// Passes that did not fire are listed too. They are the stages but for the first and the last.
  void count_passes(const verify::Target& target) {
    const std::string prefix = target.backend->name() + "/";
    const std::vector<std::string> stages = target.backend->stages();
    for (std::size_t n = 1; n + 1 < stages.size(); ++n) trial_.tally.passes.emplace(prefix + stages[n], 0);
    for (const std::string& pass : target.backend->passes_fired(generated_.program, target.settings)) {
      trial_.tally.passes[prefix + pass] = 1;
    }
  }

  void count_coverage() {
    const auto points = [](const ir::Call& call) { return call.domain.i * call.domain.j * call.domain.k; };
    const auto largest = std::max_element(calls_.begin(), calls_.end(),
                                          [&](const ir::Call& a, const ir::Call& b) { return points(a) < points(b); });
    trial_.tally.live[std::to_string(interp::measure_liveness(generated_.program, *largest).live)] = 1;
    std::set<std::string> names;
    for (const Feature feature : generated_.features.list()) names.emplace(name_of(feature));
    for (auto first = names.begin(); first != names.end(); ++first) {
      trial_.tally.features[*first] = 1;
      for (auto second = std::next(first); second != names.end(); ++second)
        trial_.tally.pairs[*first + "+" + *second] = 1;
    }
  }

  const Experiment& experiment_;
  std::int64_t index_;
  const Folder& folder_;
  Generated generated_;
  std::vector<ir::Call> calls_;  ///< Those that have a meaning.
  std::vector<verify::Judge> judges_;
  Trial trial_;
};

}  // namespace

Trial run_trial(const Experiment& experiment, std::int64_t index, const Folder& folder) {
  return TrialRun(experiment, index, folder).run();
}

bool shrink_suspect(const Experiment& experiment, std::int64_t index, const Suspect& suspect, const Folder& folder,
                    Clock::time_point deadline) {
  Finding original = load_finding(folder.pending() / suspect.name);
  original.signature = suspect.signature;
  Failure failure{specimen_of(original.saved), setup_for(experiment, index, suspect.subject)};
  failure.seen = observe(failure.specimen, failure.setup);
  if (failure.seen.result.verdict == Verdict::Unavailable) throw opt::Unavailable(failure.seen.result.message);
  if (!failure.seen.is_fault()) return false;
  Finding shrunk = make_finding(reduce(failure, {.deadline = deadline, .rename = true}), original);
  save_pending(folder.pending() / shrunk_name(suspect), shrunk);
  return true;
}

void remove_case(const fs::path& folder) {
  std::error_code ignored;
  fs::remove(folder / "case.json", ignored);
  fs::remove_all(folder, ignored);
}

Json to_json(const Trial& trial) {
  Json::List suspects;
  for (const Suspect& suspect : trial.suspects) {
    suspects.emplace_back(
        Json::Object{{"subject", suspect.subject}, {"name", suspect.name}, {"signature", to_json(suspect.signature)}});
  }
  return Json::Object{{"tally", to_json(trial.tally)}, {"suspects", suspects}};
}

Trial trial_from(const Stored& stored) {
  Trial trial{tally_from(stored["tally"])};
  for (const Stored& suspect : stored["suspects"].items()) {
    trial.suspects.push_back(
        {suspect["subject"].integer(), suspect["name"].text(), signature_from(suspect["signature"])});
  }
  return trial;
}

}  // namespace plumbline::fuzz
