// Calls of programs of gt4py.next, whose arrays each have a box of their own.
#pragma once

#include "ir/make_call.h"

namespace plumbline::ir {

/// As `make_call`. An origin says where index 0 lies in an array, and is 0 unless it is given by name.
[[nodiscard]] Call make_script_call(const Program& program, data::Npz inputs, const Origins& origins);

/// As `check_call`: types, ranks, and that each sparse field has the slots of its table. Whether the program stays
/// within its arrays is for the oracle to say.
void check_script_call(const Program& program, const Call& call);

/// Those that are not all 0.
[[nodiscard]] Origins origins_of(const Program& program, const Call& call);

}  // namespace plumbline::ir
