// The ranges that the search for inputs tries.
#pragma once

#include "verify/inputs.h"

namespace plumbline::verify {

/// Those that often suit a parameter like `field`: signed, tiny, large, or monotone like a pressure or a height.
[[nodiscard]] std::vector<ValueRange> common_ranges(const ir::Field& field, std::int64_t levels);

/// Those that lie around `constant`, and to each side of it.
[[nodiscard]] std::vector<ValueRange> ranges_near(const ir::Field& field, double constant);

/// The finite numbers that are written in `expr`.
[[nodiscard]] std::vector<double> constants_in(const ir::Expr& expr);

}  // namespace plumbline::verify
