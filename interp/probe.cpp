#include "interp/probe.h"

#include "interp/evaluator.h"
#include "interp/ieee.h"
#include "interp/outputs.h"

namespace plumbline::interp {
namespace {

struct Probing : Ieee {
  Probe& probe;
  const ir::Stmt* last = nullptr;
  bool overflowed = false;  ///< In the operation just done.

  Scalar unary(ir::UnaryOp op, ir::Type type, Scalar x) {
    const Scalar result = Ieee::unary(op, type, x);
    overflowed = op >= ir::UnaryOp::Sqrt && std::isfinite(x.real) && !std::isfinite(result.real);
    return result;
  }

  Scalar binary(ir::BinaryOp op, ir::Type type, Scalar a, Scalar b) {
    const Scalar result = Ieee::binary(op, type, a, b);
    overflowed = ir::is_float(type) && !ir::is_comparison(op) && std::isfinite(a.real) && std::isfinite(b.real) &&
                 !std::isfinite(result.real);
    return result;
  }

  void evaluated(Scalar& x, const ir::Expr& expr, const ir::Index3&) {
    ++probe.work;
    if (expr.type == ir::Type::Bool) probe.outcomes[&expr] |= x.integer != 0 ? 2 : 1;
    if (std::exchange(overflowed, false) && std::ranges::count(probe.overflows, &expr) == 0) {
      probe.overflows.push_back(&expr);
    }
  }

  void stored_by(Scalar&, ir::Type, const ir::Stmt& stmt) {
    if (std::exchange(last, &stmt) != &stmt) probe.stored.insert(&stmt);
  }
};

}  // namespace

Probe run_probe(const ir::Program& program, const ir::Call& call, const Limits& limits) {
  const Plan plan(program, call);
  Probe probe;
  Probing arithmetic{{}, probe};
  Evaluator evaluator(plan, arithmetic, limits);
  Outputs outputs(plan);
  try {
    for (const Box box : plan.tiles({}, Ieee::kCells)) {
      evaluator.run(box, [&](const Place& place, Scalar value) { outputs.set(place, value); });
    }
    probe.outputs = std::move(outputs).by_name();
  } catch (const ir::NoMeaning& error) {
    probe.stop = error.diagnostic();
  }
  return probe;
}

}  // namespace plumbline::interp
