// Makes the hypotheses, and orders them and the lines by the data flow, before any is run.
#pragma once

#include "verify/suspects/hypothesis.h"
#include "verify/suspects/trials.h"

namespace plumbline::verify::suspects {

struct Candidate {
  Hypothesis hypothesis;
  double promise = 0;  ///< From 0 to 1.
  /// In bits. Each kind of slip is taken to be as common as any other, so one of many is odder than one of few.
  double oddness = 0;
};

struct Screening {
  std::vector<double> suspicion;      ///< By seat, from 0 to 1.
  std::vector<Candidate> candidates;  ///< The most promising first. An unknown has the value to start from.
};

[[nodiscard]] Screening screen(const Sites& sites, const Judge& judge, Trials& trials);

}  // namespace plumbline::verify::suspects
