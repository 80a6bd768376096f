#pragma once

#include "ir/program.h"

namespace plumbline::ir {

/// Throws `IllegalProgram` at the first rule on intervals, writes or dependences that a well-typed program breaks.
void check_legality(const Program& program);

}  // namespace plumbline::ir
