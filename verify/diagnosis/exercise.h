// What the inputs of a call leave untested, or open. None of it changes a verdict.
#pragma once

#include "verify/inputs.h"
#include "verify/judge/judge.h"

namespace plumbline::verify {

struct Exercise {
  std::vector<SourcePos> never_ran;  ///< One for each line whose statements ran at no point.
  std::vector<Diagnostic> warnings;
};

/// From the judge's `ieee` run. Of the outputs it looks at those that `standard` judges.
[[nodiscard]] Exercise exercise_of(const Judge& judge, const Standard& standard, bool inputs_are_random);

/// Names the parameters whose random values reach `pos`, and the options that change them.
[[nodiscard]] std::string advice_on_inputs(const ir::Program& program, const SourcePos& pos);

/// Where the random values of those parameters lie, as in ", with t=0.5:1.5".
[[nodiscard]] std::string ranges_behind(const ir::Program& program, const SourcePos& pos, const ValueRanges& ranges);

}  // namespace plumbline::verify
