// Judges some of the columns of a domain that is too large to judge whole.
#pragma once

#include "interp/oracle.h"

namespace plumbline::verify {

/// That many columns: the corners, then the edges for up to half of them, then others that `seed` scatters. Empty,
/// which means the whole domain, if that is no larger, or if the program writes a parameter that lacks a horizontal
/// axis.
[[nodiscard]] interp::Columns sample_columns(const ir::Program& program, const ir::Call& call, std::int64_t count,
                                             std::uint64_t seed);

/// Which elements of a parameter's array a sample judges: those in its columns, and all that no statement can write.
/// Empty, which means all, if there is no sample.
[[nodiscard]] std::vector<bool> elements_to_judge(const ir::Program& program, const ir::Call& call, ir::FieldId id,
                                                  const interp::Columns& sample);

}  // namespace plumbline::verify
