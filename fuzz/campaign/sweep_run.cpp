#include "fuzz/campaign/sweep_run.h"

#include <algorithm>

#include "fuzz/sweep/write.h"

namespace plumbline::fuzz {
namespace {

using sweep::Part;
using sweep::Probe;

std::pair<Part, Part> halved(const Part& probes) {
  const auto middle = probes.begin() + std::ssize(probes) / 2;
  return {{probes.begin(), middle}, {middle, probes.end()}};
}

Probe at_point(Probe probe, std::int64_t point) {
  for (sweep::Column& operand : probe.operands) operand.values = {operand.values[point % operand.values.size()]};
  return probe;
}

class Sweeper {
 public:
  Sweeper(ir::Language language, std::int64_t subject, const Setup& setup, TrialLog& log)
      : language_(language), subject_(subject), setup_(setup), log_(log) {}

  void run(const Part& part) {
    examine(part);
    log_.conclude(worst_, *setup_.backend);
  }

 private:
  using Outcome = TrialLog::Outcome;

  [[nodiscard]] sweep::Written write(const Part& probes) const {
    return sweep::write(language_, probes, probes.size() > 1 && setup_.backend->profile().dense_packs);
  }

  Observation run_once(const Specimen& specimen) {
    ++log_.tally().totals["calls"];
    return observe(specimen, setup_);
  }

  /// Says whether anything failed.
  bool examine(Part probes) {
    std::erase_if(probes, [&](const Probe& probe) { return settled_.contains(probe.family); });
    if (probes.empty()) return false;
    const sweep::Written written = write(probes);
    const Observation seen = run_once(written.specimen);
    const Outcome outcome = log_.note(seen.result);
    if (outcome != Outcome::Failed && (outcome != Outcome::Unsupported || probes.size() == 1)) {
      worst_ = std::max(worst_, outcome);
      if (outcome == Outcome::Passed) log_.tally().totals["probes"] += std::ssize(probes);
      if (outcome == Outcome::Unsupported) settled_.insert(probes.front().family);
      return false;
    }
    if (seen.result.judgement && follow_wrong_outputs(probes, written, *seen.result.judgement)) return true;
    if (probes.size() == 1) return record(probes.front(), written.specimen, seen);
    if (!seen.result.stage.empty() && follow_stoppers(probes, seen.result.stage)) return examine(probes), true;
    const auto [first, second] = halved(probes);
    const bool first_failed = examine(first);
    if (examine(second) || first_failed) return true;
    return outcome == Outcome::Failed && record(probes.front(), written.specimen, run_once(written.specimen));
  }

  /// Each runs alone. False if there is none, or one needs the others beside it.
  bool follow_wrong_outputs(const Part& probes, const sweep::Written& written, const verify::Judgement& judgement) {
    std::int64_t wrong = 0;
    for (std::size_t n = 0; n < probes.size(); ++n) {
      if (!written.is_wrong(n, judgement)) continue;
      ++wrong;
      if (!settled_.contains(probes[n].family) && !fails_alone(probes[n])) return false;
    }
    if (wrong > 0) log_.tally().totals["probes"] += std::ssize(probes) - wrong;
    return wrong > 0;
  }

  /// Builds that end at the `stage` of a refusal are short, so halving is cheap.
  bool follow_stoppers(Part probes, const std::string& stage) {
    std::erase_if(probes, [&](const Probe& probe) { return settled_.contains(probe.family); });
    if (probes.empty()) return false;
    Setup brief = setup_;
    brief.stop_after = stage;
    if (observe(write(probes).specimen, brief).result.stage.empty()) return false;
    if (probes.size() == 1) return fails_alone(probes.front());
    const auto [first, second] = halved(probes);
    const bool first_stops = follow_stoppers(first, stage);
    return follow_stoppers(second, stage) || first_stops;
  }

  bool fails_alone(const Probe& probe) {
    const Specimen specimen = write({probe}).specimen;
    const Observation seen = run_once(specimen);
    return fails_at_worst_point(probe, seen) || record(probe, specimen, seen);
  }

  /// Only GTScript's shrinker can pick a point out of the middle of its arrays.
  bool fails_at_worst_point(const Probe& probe, const Observation& seen) {
    if (language_ == ir::Language::GTScript || seen.result.verdict != verify::Verdict::Wrong ||
        !seen.result.judgement || seen.result.judgement->fields.empty())
      return false;
    const Specimen specimen =
        write({at_point(probe, seen.result.judgement->fields.front().worst.element.index)}).specimen;
    return record(probe, specimen, run_once(specimen));
  }

  bool record(const Probe& probe, const Specimen& specimen, Observation seen) {
    if (needs_repeating(seen.result)) seen = run_once(specimen);
    const Outcome outcome = log_.note(seen.result);
    worst_ = std::max(worst_, outcome);
    if (outcome != Outcome::Failed) return false;
    log_.record({specimen, setup_, std::move(seen)}, subject_);
    settled_.insert(probe.family);
    return true;
  }

  ir::Language language_;
  std::int64_t subject_;
  const Setup& setup_;
  TrialLog& log_;
  std::set<std::string> settled_;  ///< The families that have failed, or that the backend lacks.
  Outcome worst_ = Outcome::Vacuous;
};

}  // namespace

void test_sweep_part(const Part& part, ir::Language language, std::int64_t subject, const Setup& setup, TrialLog& log) {
  Sweeper(language, subject, setup, log).run(part);
}

}  // namespace plumbline::fuzz
