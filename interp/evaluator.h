// The meaning of a program: the order of its blocks, statements and points, its scans and its reductions.
// With `statements.h` and `expressions.h` this is the one evaluator, and it is meant to be read as the specification.
#pragma once

#include <array>

#include "interp/statements.h"

namespace plumbline::interp {

template <Arithmetic A>
class Evaluator : Statements<A> {
 public:
  Evaluator(const Plan& plan, A& arithmetic, const Limits& limits)
      : Base(plan, arithmetic, limits), totals_(plan.steps.size()) {}

  /// Computes the columns of `box`, and calls `visit(place, number)` for each element of a parameter written there.
  template <class Visit>
  void run(Box box, const Visit& visit) {
    if (box != plan_.domain) gather_reductions();
    run(plan_.cone_of(box));
    memory_.for_each_output(box, visit);
  }

  /// Whether the last run stopped before it came to its box. Any other part of the domain would stop there too.
  [[nodiscard]] bool stopped_in_reduction() const { return gathering_; }

 private:
  using Base = Statements<A>;
  using Base::arithmetic_, Base::memory_, Base::plan_;
  using Base::at, Base::evaluate, Base::execute, Base::start_at, Base::store_here;
  using typename Base::Value;

  /// A reduction under way, for one element of its targets.
  struct Total {
    std::array<typename A::Total, 2> by_target;
    decltype(Value::poison) poison;
  };

  /// Those of a reduction over I or J. They outlive a box.
  struct Totals {
    std::vector<Total> elements;
    Shape layout;
    std::int64_t columns_seen = 0;
  };

  template <class Visit>
  static void for_each_column(Box box, const Visit& visit) {
    for (std::int64_t i = box.i_begin; i < box.i_end; ++i) {
      for (std::int64_t j = box.j_begin; j < box.j_end; ++j) visit(i, j);
    }
  }

  void run(const Cone& cone) {
    memory_.reset(cone);
    for (const Stage& stage : plan_.stages) {
      const std::size_t end = std::min(stage.end_step, cone.steps.size());
      if (stage.order == ir::Order::Parallel) {
        for (std::size_t step = stage.first_step; step < end; ++step) {
          run(step, cone.columns_of(step, 0), stage.k_begin, stage.k_end);
        }
        continue;
      }
      for (std::int64_t to_come = stage.k_end - stage.k_begin - 1; to_come >= 0; --to_come) {
        const std::int64_t k = stage.order == ir::Order::Forward ? stage.k_end - 1 - to_come : stage.k_begin + to_come;
        for (std::size_t step = stage.first_step; step < end; ++step)
          run(step, cone.columns_of(step, to_come), k, k + 1);
      }
    }
  }

  /// In a legal program no point of a statement touches what another writes, so they can take their turns.
  void run(std::size_t step, Box columns, std::int64_t k_begin, std::int64_t k_end) {
    const ir::Stmt& stmt = *plan_.steps[step].stmt;
    if (plan_.steps[step].spans_columns) return reduce_across(stmt, totals_[step], columns, k_begin, k_end);
    if (std::holds_alternative<ir::Scan>(stmt.node)) return scan(step, columns, k_begin, k_end);
    for_each_column(columns, [&](std::int64_t i, std::int64_t j) {
      if (std::holds_alternative<ir::Reduce>(stmt.node)) return reduce_column(stmt, i, j, k_begin, k_end);
      for (std::int64_t k = k_begin; k < k_end; ++k) start_at({i, j, k}), execute(stmt);
    });
  }

  // Scans.

  void scan(std::size_t step, Box columns, std::int64_t k_begin, std::int64_t k_end) {
    const ir::Stmt& stmt = *plan_.steps[step].stmt;
    const auto& scan = std::get<ir::Scan>(stmt.node);
    std::vector<Value> carries(scan.members.size());

    for_each_column(columns, [&](std::int64_t i, std::int64_t j) {
      for (std::size_t m = 0; m < carries.size(); ++m) carries[m] = evaluate(scan.members[m].init);
      for (std::int64_t n = 0; n < k_end - k_begin; ++n) {
        start_at({i, j, scan.forward ? k_begin + n : k_end - 1 - n});
        for (const Step::Touch& touch : plan_.steps[step].touches) {
          if (plan_.program.fields[touch.field].role == ir::Role::ScanLocal) memory_.forget({touch.field});
        }
        scan_level(scan, stmt, carries);
      }
    });
  }

  void scan_level(const ir::Scan& scan, const ir::Stmt& stmt, std::vector<Value>& carries) {
    const auto store_carries = [&](ir::FieldId ir::Scan::Member::*field) {
      for (std::size_t m = 0; m < carries.size(); ++m) {
        store_here(scan.members[m].*field, carries[m], scan.members[m].next->type, stmt);
      }
    };
    store_carries(&ir::Scan::Member::carry);
    for (const auto& argument : scan.arguments) {
      store_here(argument.local, evaluate(argument.value), argument.value->type, stmt);
    }
    execute(scan.body);
    for (std::size_t m = 0; m < carries.size(); ++m) carries[m] = evaluate(scan.members[m].next);
    store_carries(&ir::Scan::Member::target);
  }

  // Reductions. Their terms come in I, J, K order.

  static ir::BinaryOp operation_of(const ir::Reduce& reduce, std::size_t target) {
    if (reduce.kind == ir::ReduceKind::Sum) return ir::BinaryOp::Add;
    return reduce.kind == ir::ReduceKind::Max || target == 1 ? ir::BinaryOp::Max : ir::BinaryOp::Min;
  }

  static Scalar identity_of(ir::BinaryOp op, ir::Type type) {
    if (op == ir::BinaryOp::Add) return ir::is_float(type) ? Scalar{.real = 0.0} : Scalar{.integer = 0};
    if (ir::is_float(type)) return {.real = op == ir::BinaryOp::Min ? kInfinity : -kInfinity};
    return {.integer = op == ir::BinaryOp::Min ? range_of(type).hi : range_of(type).lo};
  }

  Total empty_total(const ir::Stmt& stmt) {
    const auto& reduce = std::get<ir::Reduce>(stmt.node);
    const ir::Type type = reduce.value->type;
    Total total{};
    for (std::size_t t = 0; t < reduce.targets.size(); ++t) {
      total.by_target[t] = typename A::Total{arithmetic_.number(identity_of(operation_of(reduce, t), type), type)};
    }
    return total;
  }

  void add_term(const ir::Stmt& stmt, ir::Index3 point, Total& total) {
    const auto& reduce = std::get<ir::Reduce>(stmt.node);
    start_at(point);
    const Value term = evaluate(reduce.value);
    if (!total.poison) total.poison = term.poison;
    for (std::size_t t = 0; t < reduce.targets.size() && !total.poison; ++t) {
      at(stmt.pos,
         [&] { arithmetic_.accumulate(total.by_target[t], operation_of(reduce, t), reduce.value->type, term.number); });
    }
  }

  void store_total(const ir::Stmt& stmt, std::size_t target, ir::Index3 point, const Total& total) {
    const auto& reduce = std::get<ir::Reduce>(stmt.node);
    const ir::Type type = reduce.value->type;
    start_at(point);
    const Value value{arithmetic_.result(total.by_target[target], operation_of(reduce, target), type), total.poison};
    store_here(reduce.targets[target], value, type, stmt);
  }

  void reduce_column(const ir::Stmt& stmt, std::int64_t i, std::int64_t j, std::int64_t k_begin, std::int64_t k_end) {
    Total total = empty_total(stmt);
    for (std::int64_t k = k_begin; k < k_end; ++k) add_term(stmt, {i, j, k}, total);
    const std::size_t targets = std::get<ir::Reduce>(stmt.node).targets.size();
    for (std::size_t t = 0; t < targets; ++t) store_total(stmt, t, {i, j, 0}, total);
  }

  [[nodiscard]] bool is_complete(const Totals& totals) const {
    return totals.columns_seen == plan_.domain.i_end * plan_.domain.j_end;
  }

  /// Takes the terms in `columns`, unless it has all of them, and stores the results once it has.
  void reduce_across(const ir::Stmt& stmt, Totals& totals, Box columns, std::int64_t k_begin, std::int64_t k_end) {
    const auto& reduce = std::get<ir::Reduce>(stmt.node);
    const ir::Axes kept{!reduce.over.i, !reduce.over.j, !reduce.over.k};
    if (totals.elements.empty()) {
      const Box box = projected(plan_.domain, kept);
      const std::int64_t levels = kept.k ? plan_.call.domain.k : 1;
      totals.layout.strides = {kept.i ? levels : 0, kept.j ? levels : 0, kept.k ? 1 : 0};
      totals.elements.assign(box.i_end * box.j_end * levels, empty_total(stmt));
    }
    const auto total_at = [&](ir::Index3 point) -> Total& { return totals.elements[totals.layout.index_of(point)]; };

    for_each_column(is_complete(totals) ? Box{} : columns, [&](std::int64_t i, std::int64_t j) {
      for (std::int64_t k = k_begin; k < k_end; ++k) add_term(stmt, {i, j, k}, total_at({i, j, k}));
      ++totals.columns_seen;
    });
    if (is_complete(totals)) store_totals(stmt, totals, kept.k ? k_begin : 0, kept.k ? k_end : 1);
  }

  /// Each target is held in the columns that the box needs of it, which may differ between the two.
  void store_totals(const ir::Stmt& stmt, const Totals& totals, std::int64_t k_begin, std::int64_t k_end) {
    const auto& reduce = std::get<ir::Reduce>(stmt.node);
    for (std::size_t t = 0; t < reduce.targets.size(); ++t) {
      const Box held = intersection(memory_.columns_of(reduce.targets[t]), plan_.domain);
      for_each_column(held, [&](std::int64_t i, std::int64_t j) {
        for (std::int64_t k = k_begin; k < k_end; ++k) {
          store_total(stmt, t, {i, j, k}, totals.elements[totals.layout.index_of({i, j, k})]);
        }
      });
    }
  }

  /// A reduction over I or J needs every column, so each gets a pass of its own before any box is computed.
  void gather_reductions() {
    gathering_ = true;
    for (std::size_t step = 0; step < plan_.steps.size(); ++step) {
      if (!plan_.steps[step].spans_columns || is_complete(totals_[step])) continue;
      totals_[step] = {};
      for (const Box box : plan_.rows(A::kCells)) run(plan_.cone_of_terms(step, box));
    }
    gathering_ = false;
  }

  std::vector<Totals> totals_;  ///< By step.
  bool gathering_ = false;
};

}  // namespace plumbline::interp
