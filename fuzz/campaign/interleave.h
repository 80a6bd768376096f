// Runs independent programs in few loop nests.
#pragma once

#include "ir/program.h"

namespace plumbline::fuzz {

/// The computations of `programs`, which have the same fields but write no element that another touches. Those on the
/// same levels are joined, and each program's statements keep their order.
[[nodiscard]] std::vector<ir::Computation> interleave(const std::vector<ir::Program>& programs);

}  // namespace plumbline::fuzz
