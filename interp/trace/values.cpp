#include "interp/affine/arithmetic.h"
#include "interp/evaluator.h"
#include "interp/exact/arithmetic.h"
#include "interp/trace/passes.h"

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

Allowed allowed_by(const Bounded& x, ir::Type type) {
  if (ir::is_float(type)) return {{.real = x.real.lo}, {.real = x.real.hi}, x.real.nan};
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

}  // namespace

void add_exact_values(const Plan& plan, const Limits& limits, const Place& target, Trace& trace) try {
  ExactRecorder arithmetic{ExactArithmetic(kPrecision), StoreMatcher(trace)};
  Evaluator(plan, arithmetic, limits).run(column_of(target), [](const Place&, const ExactNumber&) {});
} catch (const ir::NoMeaning&) {
  // The steps from here on have no exact value.
}

void add_bounds(const Plan& plan, const ErrorModel& model, const Limits& limits, const Place& target, Trace& trace) {
  BoundsRecorder arithmetic{AffineArithmetic(plan.program, model), StoreMatcher(trace)};
  Evaluator(plan, arithmetic, limits).run(column_of(target), [&](const Place& place, const Correlated& x) {
    // What is left there may join the last store with those that `ieee` does not make.
    if (place.field != target.field || place.point != target.point || place.component != target.component) return;
    if (TraceStep* last = last_store(trace)) last->allowed = allowed_by(x.bounds, last->type);
  });
}

std::vector<TraceStep> trace(const ir::Program& program, const ir::Call& call, const ErrorModel& model,
                             const Element& element, const Limits& limits) {
  const Plan plan(program, call);
  const Place target{element.field, element.point, component_of(program.fields[element.field], element.indices)};
  if (is_empty(intersection(plan.domain, column_of(target)))) return {};
  Trace found = find_steps(plan, model, limits, target);
  add_exact_values(plan, limits, target, found);
  add_bounds(plan, model, limits, target, found);
  return std::move(found.steps);
}

}  // namespace plumbline::interp
