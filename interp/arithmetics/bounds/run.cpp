#include "interp/arithmetics/bounds/output.h"
#include "interp/schedules/boxes.h"
#include "interp/schedules/share.h"

namespace plumbline::interp {

Bounds run_bounds(const ir::Program& program, const ir::Call& call, const ErrorModel& model, const Limits& limits,
                  const Columns& columns) {
  const Plan plan(program, call);
  Bounds bounds;
  std::vector<FieldBounds*> by_field(call.arguments.size());
  for (ir::FieldId id = 0; id < by_field.size(); ++id) {
    if (!plan.written[id]) continue;
    const Array& array = call.arguments[id].array;
    by_field[id] = &(bounds[program.fields[id].name] = {array, array, std::vector<std::uint8_t>(array.size())});
  }

  share_tiles(plan, plan.tiles(columns, BoundsArithmetic::kCells), limits, "bounds", [&](const NextTile& next) {
    BoundsArithmetic arithmetic(model, program);
    BoxSchedule schedule(plan, arithmetic, limits);
    while (const std::optional<Box> box = next()) {
      schedule.run(*box, [&](const Place& place, const Bounded& x) {
        set_bounds(*by_field[place.field], plan.index_of(place), x);
      });
    }
  });
  return bounds;
}

}  // namespace plumbline::interp
