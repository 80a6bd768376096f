// A backend against the oracle.
#pragma once

#include <span>

#include "backend/backend.h"
#include "data/npz.h"
#include "verify/judge/judge.h"

namespace plumbline::verify {

struct Result {
  Verdict verdict = Verdict::Crashed;
  std::string message;                 ///< What the points do not say: the crash, the refusal, a write out of bounds.
  std::optional<Judgement> judgement;  ///< Empty if no arrays came back.
  std::string stage, cause;            ///< As in `Failure`.
  std::vector<std::string> unchecked_inputs;  ///< Those that the backend did not return, and so may have changed.
};

[[nodiscard]] Verdict verdict_of(const backend::Failure& failure);

[[nodiscard]] Result judge_execution(Judge& judge, const backend::Execution& execution, const Criteria& criteria);

/// Judges arrays that were computed elsewhere. Those that are no field of `program` are ignored.
/// Throws `InputError`, naming the file, if an array is missing, mistyped or misshapen.
[[nodiscard]] Result judge_file(Judge& judge, data::Npz actual, const Criteria& criteria);

/// Holds the oracle to a case's `expected.npz`, which may be the `ieee` result, the exact one, or any other that the
/// default policy allows. Throws `InputError` if an array is missing, mistyped or misshapen.
[[nodiscard]] Result judge_expected(Judge& judge, const data::Npz& expected, Standard standard = {});

struct VerifyOptions {
  Seconds timeout = backend::kDefaultTimeout;
  Standard standard;
  interp::Limits limits;
  std::int64_t sample = 0;  ///< How many columns to judge; 0 for all.
  std::uint64_t sample_seed = 0;
  bool charts = false;
};

/// Judges any number of backends on the same calls, which share the oracle's work. `program` and `calls` must outlive
/// it.
class Verifier {
 public:
  /// Checks each call and runs `ieee` on it. Throws `InputError`, or `NoMeaning` if one has no meaning.
  Verifier(const ir::Program& program, std::span<const ir::Call> calls, const VerifyOptions& options = {});

  /// One result a call.
  [[nodiscard]] std::vector<Result> verify(const backend::Target& target);

  [[nodiscard]] Judge& judge(std::size_t call) { return judges_.at(call); }

 private:
  const ir::Program& program_;
  std::span<const ir::Call> calls_;
  VerifyOptions options_;
  std::vector<Judge> judges_;
};

/// The output element with the widest bounds, of a sample that is enough to find a poor one. Nothing if none is
/// written.
[[nodiscard]] std::optional<ir::Element> widest_element(const ir::Program& program, const ir::Call& call,
                                                        const Criteria& criteria, const interp::Limits& limits);

}  // namespace plumbline::verify
