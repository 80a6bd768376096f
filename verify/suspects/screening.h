// Orders lines and hypotheses by the data flow, before any is run.
#pragma once

#include "verify/suspects/hypothesis.h"
#include "verify/suspects/trials.h"

namespace plumbline::verify::suspects {

struct Candidate {
  Hypothesis hypothesis;
  double promise = 0;  ///< From 0 to 1.
};

struct Screening {
  std::vector<double> suspicion;      ///< By seat, from 0 to 1.
  std::vector<Candidate> candidates;  ///< The most promising first. An unknown has the value to start from.
};

[[nodiscard]] Screening screen(std::vector<Hypothesis> hypotheses, const Sites& sites, const Judge& judge,
                               Trials& trials);

}  // namespace plumbline::verify::suspects
