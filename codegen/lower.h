#pragma once

#include "codegen/plan.h"

namespace plumbline::codegen {

/// The slowest plan that is right: a kernel for each PARALLEL statement, sequential blocks a level at a time, and
/// every temporary a whole array. Counted loops, scans, reductions and fills become plain statements.
[[nodiscard]] Plan lower(const ir::Program& program);

/// The kernels of one reduction. K is reduced by a sweep, which can fuse with its neighbours; I and J by collapsing.
void lower_reduction(Plan& plan, const ir::Reduce& reduce, ir::Interval interval);

/// The statements of a collapsing kernel. A backend runs `start`, then `load` and `combine` for each point on the
/// axis, then `store`. It may split the axis, and join two totals by putting one into `item` and running `combine`.
struct Collapse {
  ir::StmtRef start, load, combine, store;
  ir::FieldId total = 0, item = 0;  ///< Registers.
  ir::FieldId source = 0;
};

[[nodiscard]] Collapse collapse_of(const Kernel& kernel);

}  // namespace plumbline::codegen
