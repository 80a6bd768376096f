// Times backends in turns, and verifies each result that it times.
#pragma once

#include "verify/verify.h"

namespace plumbline::verify {

/// Each does its work once, and gives the seconds that it took.
struct Timers {
  std::function<double(const ir::Frame&)> run;
  std::function<double(std::int64_t bytes)> copy;  ///< Within the memory that the program runs in.
};

/// For a backend whose compiled code the host's clock would misjudge, as when it first copies its arrays to a device.
class SelfTimed {
 public:
  virtual ~SelfTimed() = default;

  /// Stands in for `Backend::compile`, under the same rules.
  [[nodiscard]] virtual Timers timers(const ir::Program& program, const opt::Settings& settings,
                                      bool unit_stride) const = 0;
};

/// The domain's part of each array parameter that the program uses, counted once even if it is read and written.
[[nodiscard]] std::int64_t bytes_of_fields(const ir::Program& program, const ir::Index3& domain);

/// Some runs in a row. All but the last gave a result that is judged already, or the same as the last.
struct TimedRuns {
  std::optional<Execution> execution;  ///< The last run's, unless that is judged already too.
  std::vector<double> seconds, copy_seconds;
  std::optional<double> first_result_seconds;
};

struct Measurement {
  Result result;  ///< The worst among the runs.
  std::int64_t bytes = 0;
  /// Of each run and, for our own backends, of the copy after it, which reads and writes `bytes` in all. Empty if the
  /// backend is at fault.
  std::vector<double> seconds, copy_seconds;
  /// Building with an empty cache, and the first run.
  std::optional<double> first_result_seconds;
};

/// Times `repeats` runs of each target, which take turns. Each run is on fresh inputs, and comes after one that is not
/// timed. `judge` is for `program` and `call`, and may be for a sample of their columns.
[[nodiscard]] std::vector<Measurement> measure(std::span<const Target> targets, const ir::Program& program,
                                               const ir::Call& call, Judge& judge, std::int64_t repeats,
                                               const VerifyOptions& options = {});
[[nodiscard]] Measurement measure(const Target& target, const ir::Program& program, const ir::Call& call, Judge& judge,
                                  std::int64_t repeats, const VerifyOptions& options = {});

[[nodiscard]] double seconds_for(const std::function<void()>& work);

/// `values` is not empty.
[[nodiscard]] double median(std::vector<double> values);

}  // namespace plumbline::verify
