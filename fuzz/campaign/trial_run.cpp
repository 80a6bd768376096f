#include "fuzz/campaign/trial_run.h"

#include <algorithm>
#include <utility>

#include "verify/judge/sample.h"

namespace plumbline::fuzz {
namespace {

using verify::Verdict;

constexpr std::int64_t kColumnsOfALargeCall = 200;

}  // namespace

TrialRun::TrialRun(const Experiment& experiment, std::int64_t index, const Folder& folder,
                   const GeneratorSettings& settings)
    : log_(experiment, index, folder),
      generated_(generate(experiment.seed, index, settings)),
      is_strict_(settings.mixed) {
  // Judges point at the calls, which therefore must not move.
  std::vector<ir::Call> all = std::exchange(generated_.calls, {});
  generated_.calls.reserve(all.size());
  for (ir::Call& call : all) {
    const bool is_large = generated_.has_large_call && &call == &all.back();
    const interp::Columns sample =
        is_large ? verify::sample_columns(program(), call, kColumnsOfALargeCall, index) : interp::Columns();
    try {
      judges_.emplace_back(program(), generated_.calls.emplace_back(std::move(call)), interp::Limits(), sample);
      ++log_.tally().totals["calls"];
      small_calls_ += !is_large;
    } catch (const NoMeaning&) {
      generated_.calls.pop_back();
      ++log_.tally().totals["discarded_calls"];
    }
  }
}

Setup TrialRun::own(const Setup& setup) {
  if (!is_strict_) return setup;
  Setup strict = strict_if_able(setup);
  if (strict.target().model.policy == interp::Policy::Strict) log_.tally().totals["strict"] = 1;
  return strict;
}

bool TrialRun::test(std::int64_t subject, const Setup& given, std::optional<Verdict> in_pack) {
  const Setup setup = own(given);
  const backend::Target target = setup.target();
  const std::span<const ir::Call> taken(calls().data(), setup.backend->profile().large ? calls().size() : small_calls_);
  std::vector<backend::Execution> runs;
  Outcome worst = Outcome::Vacuous;
  for (std::size_t n = 0; n < taken.size() && worst != Outcome::Failed; ++n) {
    // All calls go in one worker, but a backend that hangs is not waited for on each.
    if (n == runs.size()) {
      std::ranges::move(
          backend::execute(target, program(), taken.subspan(n), setup.verify.timeout, backend::AfterFailure::GiveUp),
          std::back_inserter(runs));
    }
    Observation seen{verify::judge_execution(judges_[n], runs[n], {target.model, setup.verify.standard})};
    if (needs_repeating(seen.result) && (in_pack != Verdict::Refused || seen.result.verdict != in_pack))
      seen = observe(specimen(n), setup);
    if (!seen.result.unchecked_inputs.empty()) log_.tally().totals["unchecked_inputs"] = 1;
    if (n == small_calls_) log_.tally().totals["large"] = 1;
    Outcome outcome = log_.note(seen.result);
    if (outcome == Outcome::Failed)
      outcome = log_.record_or_excuse({as_given_to(*setup.backend, specimen(n)), setup, std::move(seen)}, subject);
    worst = std::max(worst, outcome);
  }
  conclude(worst, target);
  return worst == Outcome::Failed;
}

std::optional<std::size_t> TrialRun::accept(const Setup& setup, const std::vector<backend::Execution>& runs) {
  const backend::Target target = own(setup).target();
  Outcome worst = Outcome::Vacuous;
  for (std::size_t n = 0; n < runs.size(); ++n) {
    worst =
        std::max(worst, log_.note(verify::judge_execution(judges_[n], runs[n], {target.model, setup.verify.standard})));
    if (worst == Outcome::Failed) return n;
  }
  conclude(worst, target);
  return std::nullopt;
}

void TrialRun::conclude(Outcome outcome, const backend::Target& target) {
  log_.conclude(outcome, *target.backend);
  if (outcome != Outcome::Passed) return;
  // Only now is it known that the passes neither crash nor hang on this program. They are the stages but for the first
  // and the last, and those that did not fire are listed too.
  const std::string prefix = target.backend->name() + "/";
  const std::vector<std::string> stages = target.backend->stages();
  for (std::size_t n = 1; n + 1 < stages.size(); ++n) log_.tally().passes.emplace(prefix + stages[n], 0);
  for (const std::string& pass : target.backend->passes_fired(generated_.program, target.settings)) {
    log_.tally().passes[prefix + pass] = 1;
  }
}

Trial TrialRun::finish() {
  if (!log_.tally().decided.empty()) count_coverage();
  return log_.finish(!calls().empty());
}

void TrialRun::count_coverage() {
  const auto points = [](const ir::Call& call) { return call.domain.i * call.domain.j * call.domain.k; };
  const auto largest = std::max_element(calls().begin(), calls().begin() + small_calls_,
                                        [&](const ir::Call& a, const ir::Call& b) { return points(a) < points(b); });
  const ir::Program& program = generated_.program;
  // Only in GTScript are the statements of the tree those of the text.
  log_.tally().live[std::to_string(program.language != ir::Language::GTScript
                                       ? count_statements(program)
                                       : interp::measure_liveness(program, *largest).live)] = 1;
  std::set<std::string> names = generated_.parts;
  for (const Feature feature : generated_.features.list()) names.emplace(name_of(feature));
  for (const fortran::Hazard hazard : generated_.hazards) names.emplace(name_of(hazard));
  for (auto first = names.begin(); first != names.end(); ++first) {
    log_.tally().features[*first] = 1;
    for (auto second = std::next(first); second != names.end(); ++second)
      log_.tally().pairs[*first + "+" + *second] = 1;
  }
}

}  // namespace plumbline::fuzz
