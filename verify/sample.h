// Judges some of the columns of a domain that is too large to judge whole.
#pragma once

#include "interp/oracle.h"

namespace plumbline::verify {

/// That many columns: the corners, then the edges for up to half of them, then others that `seed` scatters. Empty,
/// which means the whole domain, if that is no larger, or if the program writes a parameter that lacks I or J.
[[nodiscard]] interp::Boxes sample_columns(const ir::Program& program, const ir::Index3& domain, std::int64_t columns,
                                           std::uint64_t seed);

/// By column, in I, J order.
[[nodiscard]] std::vector<bool> columns_in(const interp::Boxes& boxes, const ir::Index3& domain);

/// False if no values could leave a run without meaning, once one column has it.
[[nodiscard]] bool may_lack_meaning(const ir::Program& program);

}  // namespace plumbline::verify
