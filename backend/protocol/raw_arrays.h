// The arrays of a call as plain files, for a backend whose language has no reader of `.npz`.
#pragma once

#include "data/npz.h"
#include "ir/call.h"

namespace plumbline::backend {

/// Both throw `InputError`.
void write_raw_arrays(const std::filesystem::path& folder, const ir::Program& program, const ir::Call& call);
[[nodiscard]] data::Npz read_raw_arrays(const std::filesystem::path& folder, const ir::Program& program,
                                        const ir::Call& call);

}  // namespace plumbline::backend
