// The ways to shorten a program's text, for a failure that needs its functions, externals or vector statements.
#pragma once

#include "fuzz/shrink/specimen.h"

namespace plumbline::fuzz {

/// `source` without a line and what is nested in it, or with that in the line's place; from the last line up.
[[nodiscard]] std::vector<std::string> line_cuts(const std::string& source);

/// `source` with an operand or a parameter in place of an expression; from the last line up, the largest first.
[[nodiscard]] std::vector<std::string> text_cuts(const std::string& source);

/// `before` with another text, whose parameters are among its own. Nothing if that is illegal or does not fit them.
[[nodiscard]] std::optional<Specimen> with_text(const Specimen& before, const std::string& source);

}  // namespace plumbline::fuzz
