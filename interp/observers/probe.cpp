#include "interp/observers/probe.h"

#include "interp/arithmetics/ieee.h"
#include "interp/outputs.h"
#include "interp/schedules/boxes.h"

namespace plumbline::interp {
namespace {

struct Probing : Ieee {
  Probe& probe;
  const ir::Stmt* last = nullptr;
  bool overflowed = false;  ///< In the operation just done.

  Scalar unary(ir::UnaryOp op, Type type, Scalar x) {
    const Scalar result = Ieee::unary(op, type, x);
    overflowed = op >= ir::UnaryOp::Sqrt && std::isfinite(x.real) && !std::isfinite(result.real);
    return result;
  }

  Scalar binary(ir::BinaryOp op, Type type, Scalar a, Scalar b) {
    const Scalar result = Ieee::binary(op, type, a, b);
    overflowed = is_float(type) && !ir::is_comparison(op) && std::isfinite(a.real) && std::isfinite(b.real) &&
                 !std::isfinite(result.real);
    return result;
  }

  void evaluated(Scalar& x, const ir::Expr& expr, const ir::Index3&) {
    if (!std::holds_alternative<ir::Literal>(expr.node)) ++probe.work;
    if (expr.type == Type::Bool) probe.outcomes[&expr] |= x.integer != 0 ? 2 : 1;
    if (std::exchange(overflowed, false) && std::ranges::count(probe.overflows, &expr) == 0) {
      probe.overflows.push_back(&expr);
    }
  }

  void stored_by(Scalar&, Type, const ir::Stmt& stmt) {
    if (std::exchange(last, &stmt) != &stmt) probe.stored.insert(&stmt);
  }
};

}  // namespace

Probe run_probe(const ir::Program& program, const ir::Call& call, const Limits& limits) {
  const Plan plan(program, call);
  Probe probe;
  Probing arithmetic{{}, probe};
  BoxSchedule schedule(plan, arithmetic, limits);
  Outputs outputs(plan);
  try {
    for (const Box box : plan.tiles({}, Ieee::kCells)) {
      schedule.run(box, [&](const Place& place, Scalar value) { outputs.set(place, value); });
    }
    probe.outputs = std::move(outputs).by_name();
  } catch (const NoMeaning& error) {
    probe.stop = error.diagnostic();
  }
  return probe;
}

}  // namespace plumbline::interp
