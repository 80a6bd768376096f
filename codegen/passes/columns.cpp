#include "codegen/passes/tiling.h"

namespace plumbline::codegen {

bool walk_columns(Plan& plan, Limits limits) {
  const TilingAnalysis analysis(plan, limits);
  bool changed = false;
  for (std::size_t k = 0; k < plan.kernels.size(); ++k) {
    if (plan.kernels[k].schedule != Schedule::Levels) continue;
    if (const std::optional<Tiling> tiling = analysis.tile(k, k + 1)) {
      plan.kernels[k] = apply(plan, *tiling);
      changed = true;
    }
  }
  return changed;
}

}  // namespace plumbline::codegen
