// Times backends in turns, and verifies each result that it times.
#pragma once

#include "verify/verify.h"

namespace plumbline::bench {

struct Measurement {
  verify::Result result;  ///< The worst among the runs.
  std::int64_t bytes = 0;
  /// Of each run and, for our own backends, of the copy after it, which reads and writes `bytes` in all. Empty if the
  /// backend is at fault.
  std::vector<double> seconds, copy_seconds;
  /// Building with an empty cache, and the first run.
  std::optional<double> first_result_seconds;
};

/// Times `repeats` runs of each target, which take turns. Each run is on fresh inputs, and comes after one that is not
/// timed. `judge` is for `program` and `call`, and may be for a sample of their columns.
[[nodiscard]] std::vector<Measurement> measure(std::span<const backend::Target> targets, const ir::Program& program,
                                               const ir::Call& call, verify::Judge& judge, std::int64_t repeats,
                                               const verify::VerifyOptions& options = {});
[[nodiscard]] Measurement measure(const backend::Target& target, const ir::Program& program, const ir::Call& call,
                                  verify::Judge& judge, std::int64_t repeats,
                                  const verify::VerifyOptions& options = {});

/// `values` is not empty.
[[nodiscard]] double median(std::vector<double> values);

}  // namespace plumbline::bench
