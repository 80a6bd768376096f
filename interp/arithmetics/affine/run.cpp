#include "interp/arithmetics/affine/arithmetic.h"
#include "interp/arithmetics/affine/carried.h"
#include "interp/arithmetics/bounds/output.h"
#include "interp/schedules/boxes.h"
#include "interp/schedules/share.h"

namespace plumbline::interp {

bool can_tighten(const ir::Program& program, const ErrorModel& model) {
  return model.policy != Policy::Fast && !carried_stores(program).empty();
}

void tighten_bounds(const ir::Program& program, const ir::Call& call, const ErrorModel& model, const Limits& limits,
                    const Columns& columns, Bounds& bounds) {
  const Plan plan(program, call);
  share_tiles(plan, plan.tiles(columns, AffineArithmetic::kCells), limits, "tighter bounds", [&](const NextTile& next) {
    AffineArithmetic arithmetic(program, model);
    BoxSchedule schedule(plan, arithmetic, limits);
    while (const std::optional<Box> box = next()) {
      schedule.run(*box, [&](const Place& place, const Correlated& x) {
        set_bounds(bounds.at(program.fields[place.field].name), plan.index_of(place), x.bounds);
      });
    }
  });
}

}  // namespace plumbline::interp
