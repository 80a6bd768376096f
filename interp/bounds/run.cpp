#include "interp/bounds/output.h"
#include "interp/evaluator.h"
#include "interp/share.h"

namespace plumbline::interp {

Bounds run_bounds(const ir::Program& program, const ir::Call& call, const ErrorModel& model, const Limits& limits,
                  const Boxes& boxes) {
  const Plan plan(program, call);
  Bounds bounds;
  std::vector<FieldBounds*> by_field(call.arguments.size());
  for (ir::FieldId id = 0; id < by_field.size(); ++id) {
    if (!plan.written[id]) continue;
    const ir::Array& array = call.arguments[id].array;
    by_field[id] = &(bounds[program.fields[id].name] = {array, array, std::vector<std::uint8_t>(array.size())});
  }

  share_tiles(plan, plan.tiles(boxes, BoundsArithmetic::kCells), limits, "bounds", [&](const NextTile& next) {
    BoundsArithmetic arithmetic(model);
    Evaluator evaluator(plan, arithmetic, limits);
    while (const std::optional<Box> box = next()) {
      evaluator.run(*box, [&](const Place& place, const Bounded& x) {
        set_bounds(*by_field[place.field], plan.shapes[place.field].index_of(place.point) + place.component, x);
      });
    }
  });
  return bounds;
}

std::optional<ir::SourcePos> find_widening(const ir::Program& program, const ir::Call& call, const ErrorModel& model,
                                           const Element& element, const Limits& limits) {
  const Plan plan(program, call);
  const std::int64_t component = component_of(program.fields[element.field], element.indices);
  const Box column =
      intersection(plan.domain, {element.point.i, element.point.i + 1, element.point.j, element.point.j + 1});
  if (is_empty(column)) return std::nullopt;

  WideningLog log;
  BoundsArithmetic arithmetic(model, &log);
  std::uint32_t link = 0;
  Evaluator(plan, arithmetic, limits).run(column, [&](const Place& place, const Bounded& x) {
    if (place.field == element.field && place.point == element.point && place.component == component) link = x.link;
  });
  return log.culprit(link);
}

}  // namespace plumbline::interp
