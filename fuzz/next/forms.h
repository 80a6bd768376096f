// What a program of gt4py.next is made of, in words that two can be compared by.
#pragma once

#include <set>
#include <string>

#include "ir/program.h"

namespace plumbline::fuzz::next {

/// Constructs, built-ins, types, what stands where, as in `scan@concat_where`, and the circumstances of its call. What
/// any program has is left out.
[[nodiscard]] std::multiset<std::string> count_forms(const ir::Program& program);

/// Those of its text, in all definitions.
[[nodiscard]] int count_statements(const ir::Program& program);

}  // namespace plumbline::fuzz::next
