// One generated program on its way through a trial.
#pragma once

#include "fuzz/campaign/trial_log.h"

namespace plumbline::fuzz {

class TrialRun {
 public:
  /// Runs the oracle. `experiment` and `folder` must outlive it.
  TrialRun(const Experiment& experiment, std::int64_t index, const Folder& folder, const GeneratorSettings& settings);
  TrialRun(const TrialRun&) = delete;

  [[nodiscard]] Specimen specimen(std::size_t call = 0) const {
    return {generated_.source, generated_.program, generated_.calls[call]};
  }
  [[nodiscard]] const ir::Program& program() const { return generated_.program; }
  [[nodiscard]] bool is_strict() const { return is_strict_; }
  /// Those that have a meaning.
  [[nodiscard]] const std::vector<ir::Call>& calls() const { return generated_.calls; }

  /// Runs it alone, and says whether it failed. A refusal that a pack with it has met too is not tried again.
  bool test(std::int64_t subject, const Setup& setup, std::optional<verify::Verdict> in_pack = std::nullopt);

  /// Takes what its calls gave in a pack as its result, unless one is wrong: it then gives that one's number.
  [[nodiscard]] std::optional<std::size_t> accept(const Setup& setup, const std::vector<backend::Execution>& runs);

  /// Saves a failure as this program's, or the one that a known fault hides in it.
  void record(const Failure& seen, std::int64_t subject) { log_.record(seen, subject); }

  [[nodiscard]] Trial finish();

 private:
  using Outcome = TrialLog::Outcome;

  /// `setup`, under the policy that this program is held to.
  Setup own(const Setup& setup);
  void conclude(Outcome outcome, const backend::Target& target);
  void count_coverage();

  TrialLog log_;
  Generated generated_;
  bool is_strict_;
  std::size_t small_calls_ = 0;  ///< A large one comes after them.
  std::vector<verify::Judge> judges_;
};

/// Tests `members` in as few stencils as will do. Whatever fails in one is tested alone.
void test_packed(const std::vector<TrialRun*>& members, std::int64_t subject, const Setup& setup);

}  // namespace plumbline::fuzz
