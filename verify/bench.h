// Times a backend beside a plain copy, and verifies each result that it times.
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

struct Measurement {
  Result result;  ///< The worst among the runs.
  std::int64_t bytes = 0;
  /// Of each run, and of the copy after it, which reads and writes `bytes` in all. Empty if the backend is at fault.
  std::vector<double> seconds, copy_seconds;
};

/// Times `repeats` runs, each on fresh inputs and after a run that is not timed. `judge` is for `program` and `call`,
/// and may be for a sample of their columns.
[[nodiscard]] Measurement measure(const Target& target, const ir::Program& program, const ir::Call& call, Judge& judge,
                                  std::int64_t repeats, const VerifyOptions& options = {});

/// `values` is not empty.
[[nodiscard]] double median(std::vector<double> values);

}  // namespace plumbline::verify
