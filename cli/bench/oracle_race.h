// The oracle's own speed, beside that of another interpreter.
#pragma once

#include "cli/subject.h"
#include "verify/bench.h"

namespace plumbline::cli {

class OracleRace {
 public:
  /// Times each arithmetic on one thread, and gives the keys for that stencil.
  ir::Json add(const Subject& subject, const verify::Measurement& peer, const verify::Target& target,
               std::int64_t repeats, interp::Limits limits);

  /// The table, and the keys that head the JSON.
  [[nodiscard]] Outcome summarise(const std::string& peer) const;

 private:
  std::vector<std::vector<std::string>> rows_;
  std::vector<double> speedups_;
};

}  // namespace plumbline::cli
