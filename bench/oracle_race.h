// The oracle's own speed, beside that of another interpreter.
#pragma once

#include "bench/measure.h"
#include "report/outcome.h"
#include "verify/project/subject.h"

namespace plumbline::bench {

class OracleRace {
 public:
  /// Times each arithmetic on one thread, and gives the keys for that stencil.
  Json add(const verify::Subject& subject, const Measurement& peer, const backend::Target& target, std::int64_t repeats,
           interp::Limits limits);

  /// The table, and the keys that head the JSON.
  [[nodiscard]] report::Outcome summarise(const std::string& peer) const;

 private:
  std::vector<std::vector<std::string>> rows_;
  std::vector<double> speedups_;
};

}  // namespace plumbline::bench
