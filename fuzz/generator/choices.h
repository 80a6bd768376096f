// The top of the generator: a whole program with its calls, and the options to run it with.
#pragma once

#include "fuzz/generate.h"

namespace plumbline::fuzz::generator {

[[nodiscard]] Generated any_program(const GeneratorSettings& settings);

[[nodiscard]] backend::Settings any_options(const std::vector<backend::Switch>& switches, backend::Settings given);

}  // namespace plumbline::fuzz::generator
