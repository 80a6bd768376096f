// Ways to make a Fortran text smaller or plainer. They are blind to the language's rules: the reader and the oracle
// refuse a result that is illegal or has no meaning.
#pragma once

#include <functional>
#include <set>

#include "data/array.h"
#include "fuzz/fortran/outline.h"

namespace plumbline::fuzz::fortran {

/// A text with its inputs, which has not been read.
struct Manuscript {
  Outline outline;
  std::string routine;
  Arrays inputs;

  [[nodiscard]] std::size_t routine_line() const { return outline.procedure_named(routine); }
};

struct Edit {
  std::map<std::size_t, std::string> lines;  ///< What takes the place of each: none, one or several.
  std::function<void(Arrays&)> change_inputs;

  void remove(std::size_t first, std::size_t last) {
    for (std::size_t line = first; line <= last; ++line) lines[line].clear();
  }
};
using Edits = std::vector<Edit>;

[[nodiscard]] Manuscript edited(const Manuscript& before, const Edit& edit);

/// Without the variables, arguments, types and procedures that nothing uses.
[[nodiscard]] Manuscript tidied(Manuscript manuscript);

/// The locals that are read, and that no statement could set; and the functions that assign no result.
[[nodiscard]] std::set<std::string> unset_locals(const Outline& outline);

/// In each list the larger cuts come first.
[[nodiscard]] Edits statement_cuts(const Manuscript& manuscript);
/// A construct gives way to one of its arms, or loses one.
[[nodiscard]] Edits construct_cuts(const Manuscript& manuscript);
[[nodiscard]] Edits expression_cuts(const Manuscript& manuscript);
/// Sections with strides or vector subscripts give way to plain ones, and inquiries to numbers.
[[nodiscard]] Edits section_cuts(const Manuscript& manuscript);
/// One thing that nothing uses.
[[nodiscard]] Edits unused_cuts(const Manuscript& manuscript);
/// Variables become plain arguments of one kind, whose indices start at 1.
[[nodiscard]] Edits declaration_cuts(const Manuscript& manuscript);
/// An integer argument gets smaller, and with it the arrays that it sizes.
[[nodiscard]] Edits size_cuts(const Manuscript& manuscript);

}  // namespace plumbline::fuzz::fortran
