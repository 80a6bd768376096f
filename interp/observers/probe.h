// What an `ieee` run did, for choosing inputs.
#pragma once

#include "interp/oracle.h"

namespace plumbline::interp {

struct Probe {
  Arrays outputs;                  ///< Empty if the run stopped.
  std::optional<Diagnostic> stop;  ///< Why it has no meaning.
  std::int64_t work = 0;           ///< The expressions evaluated, but for literals.
  StatementSet stored;
  /// For each bool expression that was reached: 1 if it was false, 2 if it was true, 3 if both.
  std::map<const ir::Expr*, int> outcomes;
  /// Each operation that made NaN or an infinity out of finite numbers, in the order in which they first did.
  std::vector<const ir::Expr*> overflows;
};

[[nodiscard]] Probe run_probe(const ir::Program& program, const ir::Call& call, const Limits& limits = {});

}  // namespace plumbline::interp
