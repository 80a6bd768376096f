#include "fuzz/campaign/trial_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <cstring>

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

}  // namespace

bool needs_repeating(const verify::Result& result) {
  const auto mentions = [&](const char* word) { return result.message.find(word) != std::string::npos; };
  return result.verdict == Verdict::TimedOut ||
         (result.verdict == Verdict::Refused && place_in(result.message).empty()) ||
         (result.verdict == Verdict::Crashed && (mentions(strsignal(SIGKILL)) || mentions(strsignal(SIGTERM))));
}

TrialLog::Outcome TrialLog::record_or_excuse(const Failure& failure, std::int64_t subject) {
  const std::optional<Failure> control = failure_of_control(failure);
  if (!control) return record(failure, subject), Outcome::Failed;
  const std::int64_t last = std::ssize(experiment_.subjects) - 1;
  const bool is_recorded = std::ranges::count(trial_.suspects, last, &Suspect::subject) > 0;
  if (experiment_.subjects[last].is_control && !is_recorded) record(*control, last);
  return Outcome::Undecided;
}

TrialLog::Outcome TrialLog::note(const verify::Result& result) {
  if (result.verdict == Verdict::Unavailable) throw backend::Unavailable(result.message);
  if (result.judgement && result.judgement->loose > 0) trial_.tally.totals["loose"] = 1;
  if (result.judgement && result.judgement->witnessed > 0) trial_.tally.totals["witnessed"] = 1;
  if (result.verdict == Verdict::Unsupported) return Outcome::Unsupported;
  // Loops of no trips, early returns and empty domains are there on purpose, and that every element is as it was has
  // been checked.
  const bool writes_nothing = result.judgement && result.judgement->is_vacuous() && result.judgement->points == 0;
  if (writes_nothing && experiment_.generator.language != ir::Language::GTScript) return Outcome::Passed;
  if (result.verdict == Verdict::Undecided)
    return result.judgement && result.judgement->is_vacuous() ? Outcome::Vacuous : Outcome::Undecided;
  return status_of(result.verdict) == verify::Status::Fault ? Outcome::Failed : Outcome::Passed;
}

void TrialLog::record(const Failure& seen, std::int64_t subject) {
  const auto [failure, known, pass] = experiment_.subjects[subject].known->recognise(seen);
  Finding finding =
      make_finding(failure, pass.value_or(std::string(kUnknownPass)), experiment_.subjects[subject].version);
  finding.saved.found->seed = experiment_.seed;
  finding.program = index_;
  if (known) finding.known_as = key_of(*known);
  std::string name = name_for(experiment_, index_, subject);
  if (const auto earlier = std::ranges::count(trial_.suspects, subject, &Suspect::subject); earlier > 0)
    name += fmt::format("-no{}", earlier + 1);
  save_pending(folder_.pending() / name, finding);
  if (!pass) finding.signature.pass = blame(failure);
  trial_.suspects.push_back({subject, name, finding.signature, finding.known_as});
  trial_.tally.decided[failure.setup.backend->name()] = 1;
  worst_ = Outcome::Failed;
}

void TrialLog::conclude(Outcome outcome, const backend::Backend& backend) {
  worst_ = std::max(worst_, outcome == Outcome::Vacuous ? Outcome::Undecided : outcome);
  if (outcome == Outcome::Passed) trial_.tally.decided[backend.name()] = 1;
}

Trial TrialLog::finish(bool has_run) {
  constexpr const char* kNames[] = {"undecided", "passed", "unsupported", "undecided", "failed"};
  trial_.tally.totals["programs"] = 1;
  trial_.tally.totals[has_run ? kNames[static_cast<std::size_t>(worst_)] : "discarded"] = 1;
  return trial_;
}

}  // namespace plumbline::fuzz
