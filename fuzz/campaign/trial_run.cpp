#include "fuzz/campaign/trial_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <cstring>
#include <utility>

#include "backend/failure.h"
#include "fuzz/control.h"

namespace plumbline::fuzz {
namespace {

using verify::Verdict;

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

/// A busy machine, a full disk or a scheduler's signal can bring these about, so they count only if they repeat.
/// Not so an exception that a compiler's own source raises.
bool needs_repeating(const verify::Result& result) {
  const auto mentions = [&](const char* word) { return result.message.find(word) != std::string::npos; };
  return result.verdict == Verdict::TimedOut ||
         (result.verdict == Verdict::Refused && place_in(result.message).empty()) ||
         (result.verdict == Verdict::Crashed && (mentions(strsignal(SIGKILL)) || mentions(strsignal(SIGTERM))));
}

}  // namespace

TrialRun::TrialRun(const Experiment& experiment, std::int64_t index, const Folder& folder,
                   const GeneratorSettings& settings)
    : experiment_(experiment), index_(index), folder_(folder), generated_(generate(experiment.seed, index, settings)) {
  // Judges point at the calls, which therefore must not move.
  const std::vector<ir::Call> all = std::exchange(generated_.calls, {});
  generated_.calls.reserve(all.size());
  for (const ir::Call& call : all) {
    try {
      judges_.emplace_back(generated_.program, generated_.calls.emplace_back(call));
      ++trial_.tally.totals["calls"];
    } catch (const NoMeaning&) {
      generated_.calls.pop_back();
      ++trial_.tally.totals["discarded_calls"];
    }
  }
}

bool TrialRun::test(std::int64_t subject, const Setup& setup, std::optional<Verdict> in_pack) {
  const backend::Target target = setup.target();
  std::vector<backend::Execution> runs;
  Outcome worst = Outcome::Vacuous;
  for (std::size_t n = 0; n < calls().size() && worst != Outcome::Failed; ++n) {
    // All calls go in one worker, but a backend that hangs is not waited for on each.
    if (n == runs.size()) {
      std::ranges::move(backend::execute(target, generated_.program, std::span(calls()).subspan(n),
                                         setup.verify.timeout, backend::AfterFailure::GiveUp),
                        std::back_inserter(runs));
    }
    Observation seen{verify::judge_execution(judges_[n], runs[n], {target.model, setup.verify.standard})};
    if (needs_repeating(seen.result) && (in_pack != Verdict::Refused || seen.result.verdict != in_pack))
      seen = observe(specimen(n), setup);
    if (!seen.result.unchecked_inputs.empty()) trial_.tally.totals["unchecked_inputs"] = 1;
    Outcome outcome = note(seen.result);
    if (outcome == Outcome::Failed)
      outcome = record_or_excuse({as_given_to(*setup.backend, specimen(n)), setup, std::move(seen)}, subject);
    worst = std::max(worst, outcome);
  }
  conclude(worst, target);
  return worst == Outcome::Failed;
}

std::optional<std::size_t> TrialRun::accept(const Setup& setup, const std::vector<backend::Execution>& runs) {
  const backend::Target target = setup.target();
  Outcome worst = Outcome::Vacuous;
  for (std::size_t n = 0; n < runs.size(); ++n) {
    worst = std::max(worst, note(verify::judge_execution(judges_[n], runs[n], {target.model, setup.verify.standard})));
    if (worst == Outcome::Failed) return n;
  }
  conclude(worst, target);
  return std::nullopt;
}

TrialRun::Outcome TrialRun::record_or_excuse(const Failure& failure, std::int64_t subject) {
  const std::optional<Failure> control = failure_of_control(failure);
  if (!control) return record(failure, subject), Outcome::Failed;
  const std::int64_t last = std::ssize(experiment_.subjects) - 1;
  const bool is_recorded = std::ranges::count(trial_.suspects, last, &Suspect::subject) > 0;
  if (experiment_.subjects[last].is_control && !is_recorded) record(*control, last);
  return Outcome::Undecided;
}

TrialRun::Outcome TrialRun::note(const verify::Result& result) {
  if (result.verdict == Verdict::Unavailable) throw backend::Unavailable(result.message);
  if (result.judgement && result.judgement->loose > 0) trial_.tally.totals["loose"] = 1;
  if (result.judgement && result.judgement->witnessed > 0) trial_.tally.totals["witnessed"] = 1;
  if (result.verdict == Verdict::Unsupported) return Outcome::Unsupported;
  // Loops of no trips, early returns and empty domains are there on purpose, and that every element is as it was has
  // been checked.
  const bool writes_nothing = result.judgement && result.judgement->is_vacuous() && result.judgement->points == 0;
  if (writes_nothing && generated_.program.language != ir::Language::GTScript) return Outcome::Passed;
  if (result.verdict == Verdict::Undecided)
    return result.judgement && result.judgement->is_vacuous() ? Outcome::Vacuous : Outcome::Undecided;
  return status_of(result.verdict) == verify::Status::Fault ? Outcome::Failed : Outcome::Passed;
}

void TrialRun::conclude(Outcome outcome, const backend::Target& target) {
  worst_ = std::max(worst_, outcome == Outcome::Vacuous ? Outcome::Undecided : outcome);
  if (outcome != Outcome::Passed) return;
  trial_.tally.decided[target.backend->name()] = 1;
  // Only now is it known that the passes neither crash nor hang on this program. They are the stages but for the first
  // and the last, and those that did not fire are listed too.
  const std::string prefix = target.backend->name() + "/";
  const std::vector<std::string> stages = target.backend->stages();
  for (std::size_t n = 1; n + 1 < stages.size(); ++n) trial_.tally.passes.emplace(prefix + stages[n], 0);
  for (const std::string& pass : target.backend->passes_fired(generated_.program, target.settings)) {
    trial_.tally.passes[prefix + pass] = 1;
  }
}

void TrialRun::record(const Failure& seen, std::int64_t subject) {
  const auto [failure, known, pass] = experiment_.subjects[subject].known->recognise(seen);
  Finding finding =
      make_finding(failure, pass.value_or(std::string(kUnknownPass)), experiment_.subjects[subject].version);
  finding.saved.found->seed = experiment_.seed;
  finding.program = index_;
  if (known) finding.known_as = key_of(*known);
  const std::string name = name_for(experiment_, index_, subject);
  save_pending(folder_.pending() / name, finding);
  if (!pass) finding.signature.pass = blame(failure);
  trial_.suspects.push_back({subject, name, finding.signature, finding.known_as});
  trial_.tally.decided[failure.setup.backend->name()] = 1;
  worst_ = Outcome::Failed;
}

Trial TrialRun::finish() {
  constexpr const char* kNames[] = {"undecided", "passed", "unsupported", "undecided", "failed"};
  trial_.tally.totals["programs"] = 1;
  trial_.tally.totals[calls().empty() ? "discarded" : kNames[static_cast<std::size_t>(worst_)]] = 1;
  if (!trial_.tally.decided.empty()) count_coverage();
  return trial_;
}

void TrialRun::count_coverage() {
  const auto points = [](const ir::Call& call) { return call.domain.i * call.domain.j * call.domain.k; };
  const auto largest = std::max_element(calls().begin(), calls().end(),
                                        [&](const ir::Call& a, const ir::Call& b) { return points(a) < points(b); });
  const ir::Program& program = generated_.program;
  // Only in GTScript are the statements of the tree those of the text.
  trial_.tally.live[std::to_string(program.language != ir::Language::GTScript
                                       ? count_statements(program)
                                       : interp::measure_liveness(program, *largest).live)] = 1;
  std::set<std::string> names = generated_.parts;
  for (const Feature feature : generated_.features.list()) names.emplace(name_of(feature));
  for (const fortran::Hazard hazard : generated_.hazards) names.emplace(name_of(hazard));
  for (auto first = names.begin(); first != names.end(); ++first) {
    trial_.tally.features[*first] = 1;
    for (auto second = std::next(first); second != names.end(); ++second)
      trial_.tally.pairs[*first + "+" + *second] = 1;
  }
}

}  // namespace plumbline::fuzz
