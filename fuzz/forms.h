// What a program is made of, in words that two programs can be compared by.
#pragma once

#include <set>
#include <string>

#include "ir/program.h"

namespace plumbline::fuzz {

/// Constructs, operators and what stands where, as in `sequential`, `max` and `select@operand`.
using Forms = std::set<std::string>;

/// Each form as often as it occurs.
[[nodiscard]] std::multiset<std::string> count_forms(const ir::Program& program);
[[nodiscard]] Forms forms_of(const ir::Program& program);

/// Whether it names an operator of two operands.
[[nodiscard]] bool is_operator(const std::string& form);

/// What a fault in a shrunk program of these forms is taken to need, if that was not measured: all but the additions
/// and comparisons that shrinking leaves to hold the rest together.
[[nodiscard]] Forms presumed_needs(const Forms& forms);

/// Shrinking often leaves an output that is updated in place. That counts as a need only where no construct does.
[[nodiscard]] Forms without_chance_updates(Forms needs);

/// Those of `needs` that make a fault another than one which does without them. The rest only carry a value to an
/// output, or say where a construct stands.
[[nodiscard]] Forms marks_among(const Forms& needs);

}  // namespace plumbline::fuzz
