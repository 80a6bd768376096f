#pragma once

#include "fuzz/generate.h"

namespace plumbline::fuzz::fortran {

/// A routine that passes the filter, with one call. It draws as `fuzz/generator/draw.h` says, and throws as `generate`.
[[nodiscard]] Generated any_routine(const GeneratorSettings& settings);

}  // namespace plumbline::fuzz::fortran
