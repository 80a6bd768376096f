// The meaning of a `scan`: a recurrence along its block's interval, in one column.
#pragma once

#include "interp/statements.h"

namespace plumbline::interp {

template <Arithmetic A>
class ScanRun {
 public:
  ScanRun(State<A>& state, const ir::Stmt& stmt)
      : state_(state), stmt_(stmt), scan_(std::get<ir::Scan>(stmt.node)), carries_(scan_.members.size()) {
    for (const ir::Use& use : ir::uses_of(stmt)) {
      if (use.writes && state.field(use.access.field).role == ir::Role::ScanLocal) locals_.push_back(use.access.field);
    }
  }

  /// The carry starts as `init`.
  void run_column(std::int64_t i, std::int64_t j, Levels levels) {
    evaluate_carries(&Member::init);
    for (std::int64_t n = 0; n < levels.end - levels.begin; ++n) {
      state_.start_at({i, j, scan_.forward ? levels.begin + n : levels.end - 1 - n});
      run_level();
    }
  }

 private:
  using Member = ir::Scan::Member;

  /// The operator's result, all members at once, becomes the new carry and is stored in the targets.
  void run_level() {
    for (const ir::FieldId local : locals_) state_.memory.forget({local});
    store_carries(&Member::carry);
    for (const ir::Scan::Argument& argument : scan_.arguments) {
      store_converted(state_, argument.local, evaluate(state_, *argument.value), argument.value->type, stmt_);
    }
    execute(state_, scan_.body);
    evaluate_carries(&Member::next);
    store_carries(&Member::target);
  }

  void evaluate_carries(ir::ExprRef Member::*from) {
    for (std::size_t m = 0; m < carries_.size(); ++m) carries_[m] = evaluate(state_, *(scan_.members[m].*from));
  }

  void store_carries(ir::FieldId Member::*into) {
    for (std::size_t m = 0; m < carries_.size(); ++m) {
      store_converted(state_, scan_.members[m].*into, carries_[m], scan_.members[m].next->type, stmt_);
    }
  }

  State<A>& state_;
  const ir::Stmt& stmt_;
  const ir::Scan& scan_;
  std::vector<Value<A>> carries_;
  std::vector<ir::FieldId> locals_;
};

}  // namespace plumbline::interp
