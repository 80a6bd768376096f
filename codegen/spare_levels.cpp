#include "codegen/spare_levels.h"

#include "codegen/touch.h"

namespace plumbline::codegen {

void add_spare_levels(Plan& plan) {
  for (const Kernel& kernel : plan.kernels) {
    for_each_stage(kernel, [&](const Stage& stage) {
      // The fewer the levels, the further an offset reaches beyond them.
      const std::int64_t levels = plan.least_levels;
      const std::int64_t first = stage.interval.start.at(levels), end = stage.interval.end.at(levels);
      for (const Touch& touch : touches_of(stage.body)) {
        Placement& placement = plan.placements[touch.field];
        if (touch.offset.k == 0 || placement.storage == Storage::Rolling) continue;
        if (ir::is_parameter(plan.program.fields[touch.field].role)) continue;
        const std::int64_t beyond = std::max(-(first + touch.offset.k), end + touch.offset.k - levels);
        placement.spare_levels = std::max(placement.spare_levels, static_cast<int>(beyond));
      }
    });
  }
}

}  // namespace plumbline::codegen
