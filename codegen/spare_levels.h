#pragma once

#include "codegen/plan.h"

namespace plumbline::codegen {

/// Gives each temporary the levels beyond the domain that a constant offset may read. A program may read those if it
/// does not use the value, and masks and selects load it whatever the condition. Clamping the level would save the
/// room, but could race with the write of the level clamped to.
void add_spare_levels(Plan& plan);

}  // namespace plumbline::codegen
