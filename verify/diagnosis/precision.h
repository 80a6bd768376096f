// What becomes of a program's results in single precision.
#pragma once

#include "verify/judge/judge.h"

namespace plumbline::verify {

/// `program`, with each float64 that the `chosen` statements read, spell or compute rounded to float32. The fields keep
/// their types, so it takes the same calls.
[[nodiscard]] ir::Program in_single_precision(const ir::Program& program,
                                              const std::function<bool(const ir::Stmt&)>& chosen);

/// The same for one expression, which is then no float64.
[[nodiscard]] ir::ExprRef in_single_precision(const ir::ExprRef& expr);

struct Culprit {
  SourcePos pos;
  double error = 0;  ///< That of the output's worst column, with this line alone in single precision.
};

/// Errors are distances from the `ieee` run of the program as written, over the field's largest finite magnitude.
struct Survival {
  ir::FieldId field = 0;
  double error = 0;
  ir::Location worst;
  bool survives = true;
  std::vector<Culprit> culprits;  ///< If it does not: the worst first.
};

struct PrecisionReport {
  std::vector<Survival> outputs;   ///< Empty if it stops.
  std::optional<Diagnostic> stop;  ///< Why, in single precision, the run has no meaning.
};

/// `ieee` is the program's own result on `call`. An output survives if its error is at most `tolerance`.
[[nodiscard]] PrecisionReport try_single_precision(const ir::Program& program, const ir::Call& call, const Arrays& ieee,
                                                   double tolerance, const interp::Limits& limits);

}  // namespace plumbline::verify
