// The generator as RapidCheck sees it. Include this only to state properties: it is slow to compile.
#pragma once

#include <rapidcheck/Gen.h>

#include "fuzz/generate.h"

namespace plumbline::fuzz {

/// What `generate` draws from. It shrinks towards fewer statements, fewer features and simpler expressions, and ignores
/// RapidCheck's size in favour of `settings.statements`.
[[nodiscard]] rc::Gen<Generated> programs(const GeneratorSettings& settings = {});

}  // namespace plumbline::fuzz
