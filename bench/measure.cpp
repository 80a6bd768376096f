#include "bench/measure.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <set>

namespace plumbline::bench {
namespace {

/// So that a machine whose speed drifts favours no backend.
constexpr std::int64_t kTurns = 3;
/// One target's runs, and the verdict on them.
class Stopwatch {
 public:
  Stopwatch(const backend::Target& target, const ir::Program& program, const ir::Call& call)
      : target_(target), timer_(target.backend->timer(target, program, call)), measured_{{verify::Verdict::Identical}} {
    measured_.bytes = ir::bytes_of_fields(program, call.domain);
  }

  void run_until(std::int64_t repeats, verify::Judge& judge, const verify::VerifyOptions& options) {
    while (std::ssize(measured_.seconds) < repeats && measured_.result.verdict <= verify::Verdict::Undecided) {
      backend::TimedRuns timed = timer_(repeats - std::ssize(measured_.seconds), options.timeout);
      std::ranges::copy(timed.seconds, std::back_inserter(measured_.seconds));
      std::ranges::copy(timed.copy_seconds, std::back_inserter(measured_.copy_seconds));
      if (!measured_.first_result_seconds) measured_.first_result_seconds = timed.first_result_seconds;
      if (!timed.execution || (!timed.execution->failure && is_judged(*timed.execution))) continue;
      const verify::Result result = verify::judge_execution(judge, *timed.execution, {target_.model, options.standard});
      if (result.verdict > verify::Verdict::Undecided) measured_ = {result, measured_.bytes};
      if (result.verdict >= measured_.result.verdict) measured_.result = result;
    }
  }

  [[nodiscard]] const Measurement& measurement() const { return measured_; }

 private:
  /// From now on it is.
  bool is_judged(const backend::Execution& execution) {
    std::size_t hash = execution.trespasses.size();
    for (const auto& [name, array] : execution.arrays) boost::hash_combine(hash, hash_of(array.bytes));
    return !judged_.insert(hash).second;
  }

  const backend::Target& target_;
  backend::Timer timer_;
  Measurement measured_;
  std::set<std::size_t> judged_;
};

}  // namespace

std::vector<Measurement> measure(std::span<const backend::Target> targets, const ir::Program& program,
                                 const ir::Call& call, verify::Judge& judge, std::int64_t repeats,
                                 const verify::VerifyOptions& options) {
  std::vector<Stopwatch> watches;
  for (const backend::Target& target : targets) watches.emplace_back(target, program, call);
  const std::int64_t turns = targets.size() > 1 ? kTurns : 1;
  for (std::int64_t turn = 1; turn <= turns; ++turn) {
    for (Stopwatch& watch : watches) watch.run_until(repeats * turn / turns, judge, options);
  }
  std::vector<Measurement> measurements;
  std::ranges::transform(watches, std::back_inserter(measurements), &Stopwatch::measurement);
  return measurements;
}

Measurement measure(const backend::Target& target, const ir::Program& program, const ir::Call& call,
                    verify::Judge& judge, std::int64_t repeats, const verify::VerifyOptions& options) {
  return measure({&target, 1}, program, call, judge, repeats, options).front();
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace plumbline::bench
