// GTScript's schedule: which points of which statement run when, so as to compute one box of columns.
// A Fortran routine is a program of one point, and gt4py.next is handed on to `stores.h`.
#pragma once

#include "interp/reductions.h"
#include "interp/scans.h"
#include "interp/schedules/plan.h"
#include "interp/schedules/stores.h"

namespace plumbline::interp {

template <Arithmetic A>
class BoxSchedule {
 public:
  BoxSchedule(const Plan& plan, A& arithmetic, const Limits& limits)
      : plan_(plan), state_(plan, arithmetic, limits, plan.mesh ? &*plan.mesh : nullptr), totals_(plan.steps.size()) {}

  /// Computes the columns of `box`, and calls `visit(place, number)` for each element of a parameter written there.
  template <class Visit>
  void run(Box box, const Visit& visit) {
    if (plan_.mesh) return run_stores(state_, box, visit);
    if (box != plan_.domain) gather_reductions();
    try {
      run_blocks(plan_.cone_of(box));
    } catch (const ShapeInDoubt&) {
      give_up_outputs(state_);
    }
    for (ir::FieldId id = 0; id < plan_.call.arguments.size(); ++id) visit_output(id, box, visit);
  }

  /// Whether the last run stopped before it came to its box. Any other part of the domain would stop there too.
  [[nodiscard]] bool stopped_in_reduction() const { return gathering_; }

  /// For an observer that evaluates expressions of its own.
  [[nodiscard]] State<A>& state() { return state_; }

 private:
  /// Those of a reduction over I or J. They outlive a box.
  struct Totals {
    std::vector<Total<A>> elements;
    Shape layout;
    std::int64_t columns_seen = 0;

    Total<A>& at(ir::Index3 point) { return elements[layout.index_of(point)]; }
  };

  /// Computations run in order, and so do their blocks.
  void run_blocks(const Cone& cone) {
    state_.memory.reset(cone.fields);
    for (const Stage& block : plan_.stages) {
      if (block.order == ir::Order::Parallel) {
        run_statements(block, cone, 0, block.levels);
      } else {
        run_sweep(block, cone);
      }
    }
  }

  /// `FORWARD` and `BACKWARD`: one level at a time.
  void run_sweep(const Stage& block, const Cone& cone) {
    const auto [begin, end] = block.levels;
    for (std::int64_t to_come = end - begin - 1; to_come >= 0; --to_come) {
      const std::int64_t k = block.order == ir::Order::Forward ? end - 1 - to_come : begin + to_come;
      run_statements(block, cone, to_come, {k, k + 1});
    }
  }

  /// One statement at a time, each over all of its points on those levels.
  void run_statements(const Stage& block, const Cone& cone, std::int64_t levels_to_come, Levels levels) {
    for (std::size_t step = block.first_step; step < std::min(block.end_step, cone.steps.size()); ++step) {
      const ir::Stmt& stmt = *plan_.steps[step].stmt;
      const Box columns = cone.columns_of(step, levels_to_come);
      if (plan_.steps[step].spans_columns) {
        reduce_across_columns(stmt, totals_[step], columns, levels);
      } else if (std::holds_alternative<ir::Reduce>(stmt.node)) {
        reduce_each_column(stmt, columns, levels);
      } else if (std::holds_alternative<ir::Scan>(stmt.node)) {
        ScanRun scan(state_, stmt);
        for_each_column(columns, [&](std::int64_t i, std::int64_t j) { scan.run_column(i, j, levels); });
      } else {
        run_at_each_point(stmt, columns, levels);
      }
    }
  }

  /// All points read, then all store. In a legal program no point of a statement touches what another writes, so they
  /// can take their turns.
  void run_at_each_point(const ir::Stmt& stmt, Box columns, Levels levels) {
    for_each_column(columns, [&](std::int64_t i, std::int64_t j) {
      for (std::int64_t k = levels.begin; k < levels.end; ++k) {
        state_.start_at({i, j, k});
        execute(state_, stmt);
      }
    });
  }

  void reduce_each_column(const ir::Stmt& stmt, Box columns, Levels levels) {
    const std::size_t targets = std::get<ir::Reduce>(stmt.node).targets.size();
    for_each_column(columns, [&](std::int64_t i, std::int64_t j) {
      Total<A> total = empty_total(state_, stmt);
      for (std::int64_t k = levels.begin; k < levels.end; ++k) add_term(state_, stmt, {i, j, k}, total);
      for (std::size_t t = 0; t < targets; ++t) store_total(state_, stmt, t, {i, j, 0}, total);
    });
  }

  [[nodiscard]] bool is_complete(const Totals& totals) const {
    return totals.columns_seen == plan_.domain.i_end * plan_.domain.j_end;
  }

  /// Takes the terms in `columns`, unless it has all of them, and stores the results once it has.
  void reduce_across_columns(const ir::Stmt& stmt, Totals& totals, Box columns, Levels levels) {
    const ir::Axes over = std::get<ir::Reduce>(stmt.node).over;
    if (totals.elements.empty()) {
      const Box kept = projected(plan_.domain, {!over.i, !over.j});
      const std::int64_t column = over.k ? 1 : plan_.call.domain.k;
      totals.layout.strides = {over.i ? 0 : column, over.j ? 0 : column, over.k ? 0 : 1};
      totals.elements.assign(kept.i_end * kept.j_end * column, empty_total(state_, stmt));
    }
    for_each_column(is_complete(totals) ? Box{} : columns, [&](std::int64_t i, std::int64_t j) {
      for (std::int64_t k = levels.begin; k < levels.end; ++k) add_term(state_, stmt, {i, j, k}, totals.at({i, j, k}));
      ++totals.columns_seen;
    });
    if (is_complete(totals)) store_totals(stmt, totals, over.k ? Levels{0, 1} : levels);
  }

  /// Each target is held in the columns that the box needs of it, which may differ between the two.
  void store_totals(const ir::Stmt& stmt, Totals& totals, Levels levels) {
    const std::vector<ir::FieldId>& targets = std::get<ir::Reduce>(stmt.node).targets;
    for (std::size_t t = 0; t < targets.size(); ++t) {
      const Box held = intersection(state_.memory.columns_of(targets[t]), plan_.domain);
      for_each_column(held, [&](std::int64_t i, std::int64_t j) {
        for (std::int64_t k = levels.begin; k < levels.end; ++k)
          store_total(state_, stmt, t, {i, j, k}, totals.at({i, j, k}));
      });
    }
  }

  /// A reduction over I or J needs every column, so each gets a pass of its own before any box is computed.
  void gather_reductions() {
    gathering_ = true;
    for (std::size_t step = 0; step < plan_.steps.size(); ++step) {
      if (!plan_.steps[step].spans_columns || is_complete(totals_[step])) continue;
      totals_[step] = {};
      for (const Box box : plan_.rows(A::kCells)) run_blocks(plan_.cone_of_terms(step, box));
    }
    gathering_ = false;
  }

  template <class Visit>
  void visit_output(ir::FieldId id, Box box, const Visit& visit) const {
    const Shape& shape = plan_.shapes[id];
    const Box held = intersection(projected(box, state_.field(id).axes), state_.memory.columns_of(id));
    for_each_column(held, [&](std::int64_t i, std::int64_t j) {
      const Places column{{id, {i, j, shape.levels.lo}}, shape.levels.hi - shape.levels.lo + 1, shape.components};
      column.for_each([&](const Place& place) {
        if (const Value<A>* stored = state_.memory.find(place)) visit(place, stored->number);
      });
    });
  }

  const Plan& plan_;
  State<A> state_;
  std::vector<Totals> totals_;  ///< By step.
  bool gathering_ = false;
};

}  // namespace plumbline::interp
