// One generated program on its way through a trial.
#pragma once

#include "fuzz/campaign/trial.h"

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
  /// Those that have a meaning.
  [[nodiscard]] const std::vector<ir::Call>& calls() const { return generated_.calls; }

  /// Runs it alone, and says whether it failed. A refusal that a pack with it has met too is not tried again.
  bool test(std::int64_t subject, const Setup& setup, std::optional<verify::Verdict> in_pack = std::nullopt);

  /// Takes what its calls gave in a pack as its result, unless one is wrong: it then gives that one's number.
  [[nodiscard]] std::optional<std::size_t> accept(const Setup& setup, const std::vector<backend::Execution>& runs);

  /// Saves a failure as this program's, or the one that a known fault hides in it.
  void record(const Failure& seen, std::int64_t subject);

  [[nodiscard]] Trial finish();

 private:
  /// A program takes the last that any of its calls has. So a call that checks no number counts only if all are such.
  enum class Outcome : std::uint8_t { Vacuous, Passed, Unsupported, Undecided, Failed };

  /// Saves the failure of the control in its place, if there is one. The subject's result is then undecided.
  Outcome record_or_excuse(const Failure& failure, std::int64_t subject);
  Outcome note(const verify::Result& result);
  void conclude(Outcome outcome, const backend::Target& target);
  void count_coverage();

  const Experiment& experiment_;
  std::int64_t index_;
  const Folder& folder_;
  Generated generated_;
  std::vector<verify::Judge> judges_;
  Outcome worst_ = Outcome::Passed;
  Trial trial_;
};

/// Tests `members` in as few stencils as will do. Whatever fails in one is tested alone.
void test_packed(const std::vector<TrialRun*>& members, std::int64_t subject, const Setup& setup);

}  // namespace plumbline::fuzz
