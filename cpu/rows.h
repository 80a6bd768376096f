#pragma once

#include "codegen/plan.h"

namespace plumbline::cpu {

/// Has the stages of each sweep take turns row by row, each far enough ahead of those that read its results. A
/// temporary of one level then keeps only the rows between its writer and its last reader, which fit the nearest
/// cache. Says whether it changed anything.
bool interleave_rows(codegen::Plan& plan);

}  // namespace plumbline::cpu
