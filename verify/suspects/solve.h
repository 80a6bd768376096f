#pragma once

#include "verify/suspects/hypothesis.h"
#include "verify/suspects/trials.h"

namespace plumbline::verify::suspects {

/// `hypothesis`, with the value for its unknown that fits best. Of those that fit, it is the shortest to write.
[[nodiscard]] Hypothesis solved(const Hypothesis& hypothesis, const Sites& sites, const ir::Call& call, Trials& trials);

/// In the shortest decimal that is that value of `type`.
[[nodiscard]] int digits_of(double value, Type type);

}  // namespace plumbline::verify::suspects
