// A transformer's output is built by gfortran and judged by our reading of the source. If the untouched source fails
// there too, the fault is gfortran's or ours.
#pragma once

#include "fuzz/reduce.h"

namespace plumbline::fuzz {

/// Whether it hands Fortran on to a compiler, as `psyclone:all` and a user's command may.
[[nodiscard]] bool is_transformer(const backend::Backend& backend);

/// `verify::kControlBackend`, judged as `setup` is.
[[nodiscard]] Setup control_for(const Setup& setup);

/// The failure of the untouched source, if a transformer is wrong on a Fortran routine and that is too.
[[nodiscard]] std::optional<Failure> failure_of_control(const Failure& failure);

/// What stands in place of the transformer's result then.
[[nodiscard]] verify::Result excused_by(const Failure& control);

}  // namespace plumbline::fuzz
