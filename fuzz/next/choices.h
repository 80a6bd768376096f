#pragma once

#include "fuzz/generate.h"

namespace plumbline::fuzz::next {

/// It draws, as `fuzz/generator/draw.h` says.
[[nodiscard]] Generated any_program(const GeneratorSettings& settings);

}  // namespace plumbline::fuzz::next
