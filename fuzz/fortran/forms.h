// What a Fortran text is made of, in words that two texts can be compared by.
#pragma once

#include <set>

#include "fuzz/fortran/outline.h"

namespace plumbline::fuzz::fortran {

/// Constructs, kinds of section and declaration, intrinsics, and what stands where, as in `stride` and `sum@where`.
/// Each is there as often as it occurs. What any routine has, such as an assignment or a sum, is left out.
[[nodiscard]] std::multiset<std::string> count_forms(const Outline& outline);

/// The executable ones. A construct counts as one, besides those in it.
[[nodiscard]] int count_statements(const Outline& outline);

}  // namespace plumbline::fuzz::fortran
