// Two sources that should compute the same: the first value at which they part.
#pragma once

#include "verify/suspects/counterpart.h"
#include "verify/verify.h"

namespace plumbline::verify {

/// A value that a statement stored, or the outcome of its test.
struct PartingValue {
  SourcePos pos;
  std::optional<ir::Location> location;  ///< Empty for a test.
  double value = 0;
};

struct Comparison {
  Result result;                           ///< On the `ieee` result of the other source.
  std::optional<PartingValue> own, other;  ///< Empty if it passes, and for a side that does not write the output.
};

/// Throws `InputError`.
[[nodiscard]] Comparison compare_sources(Judge& judge, const Counterpart& other, Criteria criteria);

}  // namespace plumbline::verify
