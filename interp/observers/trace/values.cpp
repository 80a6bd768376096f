#include "interp/arithmetics/affine/arithmetic.h"
#include "interp/arithmetics/exact/arithmetic.h"
#include "interp/observers/trace/passes.h"
#include "interp/schedules/boxes.h"

namespace plumbline::interp {
namespace {

constexpr std::int64_t kPrecision = 2048;

struct ExactRecorder : ExactArithmetic {
  StoreMatcher matcher;

  void stored_in(ExactNumber& x, const Place& place, const ir::Stmt& stmt) try {
    if (TraceStep* step = matcher.next(place, stmt)) step->exact = rounded(x, step->type);
  } catch (const Fault&) {
    // This value is unresolved, but later ones may not be.
  }
};

Allowed allowed_by(const Bounded& x, Type type) {
  if (is_float(type)) return {{.real = x.real.lo}, {.real = x.real.hi}, x.real.nan};
  return {{.integer = x.integer.lo}, {.integer = x.integer.hi}};
}

struct BoundsRecorder : AffineArithmetic {
  StoreMatcher matcher;

  void stored_in(Correlated& x, const Place& place, const ir::Stmt& stmt) {
    AffineArithmetic::stored_in(x, place, stmt);
    if (TraceStep* step = matcher.next(place, stmt)) step->allowed = allowed_by(x.bounds, step->type);
  }
};

/// The step that stores the traced element itself.
TraceStep* last_store(Trace& trace) {
  const auto found =
      std::find_if(trace.steps.rbegin(), trace.steps.rend(), [](const auto& step) { return step.field; });
  return found == trace.steps.rend() ? nullptr : &*found;
}

ir::Location location_on_dimensions(const Binding& binding, const Place& place) {
  const ir::Field& field = binding.program.fields[place.field];
  if (ir::is_parameter(field.role))
    return ir::locate(binding.program, binding.call, {place.field, binding.index_of(place)});
  ir::Location location{field.name, {}, {place.point.i, place.point.j, place.point.k, place.component}};
  location.position.resize(field.dimensions.size());
  for (const ir::DimensionId id : field.dimensions)
    location.axes.push_back({.name = binding.program.dimensions[id].name, .start = 0});
  return location;
}

ir::Location location_of(const Binding& binding, const TraceStep& step) {
  if (binding.program.script) return location_on_dimensions(binding, {step.field.value(), step.point, step.component});
  if (binding.program.routine) return step.location;
  if (!step.field) return {"", ir::grid_of(binding.call).axes, ir::on_axes(ir::kIJK, step.point)};
  const ir::Field& field = binding.program.fields[*step.field];
  const ir::Grid grid = ir::grid_of(binding.program, binding.call, *step.field);
  ir::Position position = ir::on_axes(field.axes, step.point);
  const ir::Position indices = ir::Grid{grid.axes_of(ir::Axis::Kind::Data)}.position_of(step.component);
  position.insert(position.end(), indices.begin(), indices.end());
  return {field.name, grid.axes, position};
}

}  // namespace

void add_exact_values(const Plan& plan, const Limits& limits, const Place& target, Trace& trace) try {
  ExactRecorder arithmetic{ExactArithmetic(kPrecision), StoreMatcher(trace)};
  BoxSchedule(plan, arithmetic, limits).run(column_of(target.point), [](const Place&, const ExactNumber&) {});
} catch (const NoMeaning&) {
  // The steps from here on have no exact value.
}

void add_bounds(const Plan& plan, const ErrorModel& model, const Limits& limits, const Place& target, Trace& trace) {
  BoundsRecorder arithmetic{AffineArithmetic(plan.program, model), StoreMatcher(trace)};
  BoxSchedule(plan, arithmetic, limits).run(column_of(target.point), [&](const Place& place, const Correlated& x) {
    // What is left there may join the last store with those that `ieee` does not make.
    if (place != target) return;
    if (TraceStep* last = last_store(trace)) last->allowed = allowed_by(x.bounds, last->type);
  });
}

std::vector<TraceStep> trace(const ir::Program& program, const ir::Call& call, const ErrorModel& model,
                             ir::Element element, const Limits& limits) {
  const Plan plan(program, call);
  const Place target = plan.place_of(element);
  if (is_empty(intersection(plan.domain, column_of(target.point)))) return {};
  Trace found = find_steps(plan, model, limits, target);
  add_exact_values(plan, limits, target, found);
  add_bounds(plan, model, limits, target, found);
  for (TraceStep& step : found.steps) step.location = location_of(plan, step);
  return std::move(found.steps);
}

}  // namespace plumbline::interp
