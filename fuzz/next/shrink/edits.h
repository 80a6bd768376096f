// Ways to make a program of gt4py.next smaller or plainer. They are blind to types: the reader and the oracle refuse a
// result that is illegal or has no meaning.
#pragma once

#include "fuzz/next/manuscript.h"
#include "fuzz/shrink/specimen.h"

namespace plumbline::fuzz::next {

using Edit = std::function<void(Manuscript&)>;
/// Edits that say the same of a failure, so that only the first which has a meaning is worth a run.
using Alternatives = std::vector<Edit>;
using Edits = std::vector<Alternatives>;

/// Without the definitions, assignments, parameters and constants that nothing uses.
[[nodiscard]] Manuscript tidied(Manuscript manuscript);

/// A statement of the program, or a member of a tuple of results, goes; or an operator becomes the entry.
[[nodiscard]] Edits outer_cuts(const Manuscript& manuscript);
/// A branch gives way to one of its arms, or an assignment goes.
[[nodiscard]] Edits statement_cuts(const Manuscript& manuscript);
/// An expression gives way to an operand, a parameter or a literal. Outer ones come first.
[[nodiscard]] Edits expression_cuts(const Manuscript& manuscript);
/// Names that are used once give way to their values, and odd names, keywords, types and tables to plain ones.
[[nodiscard]] Edits plainer_forms(const Manuscript& manuscript);

/// Reads it. A parameter whose array is missing or no longer fits gets one that is like those of `before`. Throws
/// `InputError`.
[[nodiscard]] Specimen refitted(const Manuscript& manuscript, const Specimen& before);

}  // namespace plumbline::fuzz::next
