#pragma once

#include "verify/judge/judgement.h"

namespace plumbline::verify {

/// Puts a field before those that it feeds and that do not feed it. Wrong ones still come before undecided ones.
void put_causes_first(const ir::Program& program, std::vector<FieldReport>& fields);

}  // namespace plumbline::verify
