// The calls of a recording as one program: what one leaves in an array, the next finds there.
#pragma once

#include "verify/recording/recording.h"

namespace plumbline::verify {

/// By call, in their order: the parameters whose arrays changed since the last call that was given them.
[[nodiscard]] std::vector<std::vector<std::string>> changes_between_calls(const Recording& recording);

/// The arrays as one way to compute the calls has left them. An array that changed between calls is a new input.
class Sequence {
 public:
  explicit Sequence(const Recording& recording) : recording_(recording) {}

  [[nodiscard]] Subject subject_of(const RecordedCall& call);
  /// With `bounds`, later calls have those for the doubt of their inputs.
  void keep(const RecordedCall& call, const Subject& subject, const Arrays& results,
            const interp::Bounds* bounds = nullptr);

 private:
  struct Kept {
    std::string recorded;  ///< The digest of what the recorded run had there.
    ir::Argument own;
  };

  const Recording& recording_;
  std::map<std::string, Kept> kept_;  ///< By memory.
};

/// Over the outputs: the largest distance, over the largest magnitude of its field.
[[nodiscard]] double drift_between(const Arrays& ieee, const Arrays& actual);

/// Of one call: which of its outputs are still there when the run ends.
struct FinalOutputs {
  std::map<std::string, std::string> names;  ///< By parameter: its name in a file of final arrays.
  std::map<std::string, std::vector<bool>>
      overwritten;  ///< By parameter: the elements that are another call's to judge.
};

/// By call, in their order. An array goes by its name in the last call that writes it, or by `NAME@CALL` if a later
/// array has that name.
[[nodiscard]] std::vector<FinalOutputs> final_outputs_of(const Recording& recording);

}  // namespace plumbline::verify
