#include "codegen/touch.h"

namespace plumbline::codegen {

std::vector<Touch> touches_of(const ir::Body& body) {
  std::vector<Touch> touches;
  for (const ir::StmtRef& stmt : body) {
    for (const ir::Use& use : ir::uses_of(*stmt)) {
      touches.push_back({use.access.field, use.writes, use.access.offset, use.access.level != nullptr});
    }
  }
  return touches;
}

std::vector<Touch> touches_of(const Kernel& kernel) {
  std::vector<Touch> touches;
  for_each_stage(kernel, [&](const Stage& stage) {
    for (const Touch& touch : touches_of(stage.body)) touches.push_back(touch);
  });
  return touches;
}

bool holds_loop(const ir::Body& body) {
  bool found = false;
  for (const ir::StmtRef& top : body) {
    ir::for_each_stmt(*top, [&](const ir::Stmt& stmt) { found |= std::holds_alternative<ir::While>(stmt.node); });
  }
  return found;
}

bool never_above(const Plan& plan, ir::Bound a, ir::Bound b) {
  if (a.from_end && !b.from_end) return false;
  return a.at(plan.least_levels) <= b.at(plan.least_levels);
}

bool disjoint(const Plan& plan, ir::Interval a, ir::Interval b) {
  return never_above(plan, a.end, b.start) || never_above(plan, b.end, a.start);
}

}  // namespace plumbline::codegen
