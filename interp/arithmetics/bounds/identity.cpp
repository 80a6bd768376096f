#include "interp/arithmetics/bounds/identity.h"

#include "interp/arithmetics/bounds/ranges.h"
#include "ir/walk.h"

namespace plumbline::interp {

using ir::BinaryOp;

std::vector<bool> recomputable_fields(const ir::Program& program) {
  std::vector<int> assignments(program.fields.size());
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    if (const auto* assign = std::get_if<ir::Assign>(&stmt.node)) ++assignments[assign->target.field];
  });
  std::vector<bool> recomputable;
  for (ir::FieldId id = 0; id < assignments.size(); ++id) {
    recomputable.push_back(assignments[id] == 1 && !ir::is_parameter(program.fields[id].role));
  }
  return recomputable;
}

const Bounded* sure_winner(BinaryOp op, const Bounded& a, const Bounded& b) {
  if (are_one_value(a, b)) return &a;
  if (a.real.nan || b.real.nan) return nullptr;
  if (a.real.hi <= b.real.lo) return op == BinaryOp::Min ? &a : &b;
  if (b.real.hi <= a.real.lo) return op == BinaryOp::Min ? &b : &a;
  return nullptr;
}

Interval with_itself(BinaryOp op, const Bounded& x, Interval unrelated, Policy policy) {
  const auto within = [&](double lo, double hi) {
    Interval part = clip(unrelated, lo, hi);
    part.nan = unrelated.nan;
    return part;
  };
  if (policy == Policy::Port && !is_ordinary(unrelated)) return unrelated;
  if (op == BinaryOp::Multiply) return within(-0.0, kInfinity);
  // Other algebra takes a reciprocal, and regroups a sum.
  if (policy == Policy::Port) return unrelated;
  if (op == BinaryOp::Divide) return within(1, 1);
  return op == BinaryOp::Subtract && x.unrounded == Unrounded::Nothing ? within(-0.0, 0.0) : unrelated;
}

IntegerRange compare_with_itself(BinaryOp op, const Interval& x) {
  const std::int64_t if_nan = op == BinaryOp::NotEqual, if_number = x.has_numbers() ? compare(op, 0) : if_nan;
  return hull({if_number, if_number}, x.nan ? IntegerRange{if_nan, if_nan} : IntegerRange{if_number, if_number});
}

}  // namespace plumbline::interp
