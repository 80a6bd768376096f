// Regions lie at the edges of the domain. Away from those, each is known to hold or not to.
#pragma once

#include <optional>

#include "codegen/plan.h"

namespace plumbline::cpu {

struct Interior {
  codegen::Stage stage;  ///< As it runs there.
  ir::Span i, j;         ///< Each starts from the start, and ends from the end.
};

/// Nothing if the stage has no region with a bound near an edge.
[[nodiscard]] std::optional<Interior> interior_of(const codegen::Stage& stage);

}  // namespace plumbline::cpu
