// Judges some of the columns of a domain that is too large to judge whole.
#pragma once

#include "interp/oracle.h"

namespace plumbline::verify {

/// At least `columns` columns in small patches: the corners, then others that `seed` scatters. Empty, which means the
/// whole domain, if that is no smaller, or if the program writes a parameter that lacks I or J.
[[nodiscard]] interp::Boxes sample_columns(const ir::Program& program, const ir::Index3& domain, std::int64_t columns,
                                           std::uint64_t seed);

/// Undoes a run outside `boxes`, as if it had computed only them. Halos stay as they are, so they are still checked.
void keep_only(const interp::Boxes& boxes, const ir::Program& program, const ir::Call& call, ir::Arrays& arrays);

}  // namespace plumbline::verify
