#pragma once

#include <string>

#include "ir/program.h"

namespace plumbline::ir {

/// A whole Python file, imports included, that parses back to the same program.
/// GT4Py runs it too, unless the program uses one of Plumbline's additions.
[[nodiscard]] std::string print(const Program& program);

/// Lines of GTScript, each indented by `depth` levels and ended by a newline.
[[nodiscard]] std::string print(const Program& program, const Body& body, int depth);

[[nodiscard]] std::string print(const Program& program, const Expr& expr);

/// As in `interval(1, -1)`.
[[nodiscard]] std::string print(Interval interval);

}  // namespace plumbline::ir
