#include "verify/inputs/levels.h"

#include <algorithm>
#include <cmath>

#include "ir/walk.h"
#include "support/overloaded.h"

namespace plumbline::verify {
namespace {

/// A level further than this from the domain is a fault to be named, or is guarded.
constexpr double kFurthest = 4096;

Values hull(Values a, Values b) { return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)}; }
Values sum(Values a, Values b) { return {a.lo + b.lo, a.hi + b.hi}; }
Values negated(Values a) { return {-a.hi, -a.lo}; }

Values product(Values a, Values b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [lo, hi] = std::minmax({times(a.lo, b.lo), times(a.lo, b.hi), times(a.hi, b.lo), times(a.hi, b.hi)});
  return {lo, hi};
}

Values combined(ir::BinaryOp op, Values a, Values b) {
  using enum ir::BinaryOp;
  if (op == Add || op == Subtract) return sum(a, op == Add ? b : negated(b));
  if (op == Multiply) return product(a, b);
  if (op == Divide && b.lo == b.hi && b.lo > 0) return {a.lo / b.lo, a.hi / b.lo};
  if (op == Modulo && b.lo > 0) return {0, b.hi - 1};
  if (op == Min) return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)};
  if (op == Max) return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)};
  return {};
}

class Estimate {
 public:
  Estimate(const ir::Program& program, std::int64_t levels, std::map<ir::FieldId, Values> parameters)
      : program_(program), levels_(levels), fields_(std::move(parameters)) {}

  ir::Halo halo;

  void add(const ir::Block& block) {
    here_ = {static_cast<double>(block.interval.start.at(levels_)),
             static_cast<double>(block.interval.end.at(levels_) - 1)};
    for (const ir::StmtRef& top : block.body) {
      ir::for_each_stmt(*top, [&](const ir::Stmt& stmt) { add(stmt); });
    }
  }

 private:
  void add(const ir::Stmt& stmt) {
    ir::for_each_operand(stmt, [&](const ir::ExprRef& operand) {
      ir::for_each_expr(operand, [&](const ir::Expr& expr) {
        if (const auto* read = std::get_if<ir::Read>(&expr.node)) add(read->access);
      });
    });
    if (const auto* assign = std::get_if<ir::Assign>(&stmt.node)) {
      add(assign->target);
      store(assign->target.field, values_of(*assign->value));
    } else if (const auto* loop = std::get_if<ir::For>(&stmt.node)) {
      const double back = values_of(*loop->step).lo > 0 ? -1 : 1;
      store(loop->counter, hull(values_of(*loop->start), sum(values_of(*loop->stop), {back, back})));
    }
  }

  void add(const ir::Access& access) {
    if (!access.level || !ir::is_parameter(program_.fields[access.field].role)) return;
    const Values index = values_of(*access.level);
    if (!access.absolute && index.lo != index.hi) return;
    const Values named = access.absolute ? index : sum(here_, index);
    widen(halo.before.k, -named.lo);
    widen(halo.after.k, named.hi - static_cast<double>(levels_ - 1));
  }

  static void widen(std::int64_t& spare, double needed) {
    if (needed > 0 && needed <= kFurthest) spare = std::max(spare, static_cast<std::int64_t>(needed));
  }

  void store(ir::FieldId field, Values values) {
    const auto [known, is_new] = fields_.try_emplace(field, values);
    if (!is_new) known->second = hull(known->second, values);
  }

  [[nodiscard]] Values values_of(const ir::Expr& expr) const {
    if (expr.type == Type::Bool) return {0, 1};
    return ir::visit_gtscript(
        Overloaded{
            [](const ir::Literal& literal) {
              const double value = std::visit([](auto held) { return static_cast<double>(held); }, literal.value);
              return Values{value, value};
            },
            [&](const ir::Read& read) {
              const auto known = fields_.find(read.access.field);
              return known == fields_.end() ? Values{} : known->second;
            },
            [&](const ir::Level&) { return here_; },
            [&](const ir::Cast& cast) {
              const Values values = values_of(*cast.operand);
              return is_float(expr.type) ? values : Values{std::trunc(values.lo), std::trunc(values.hi)};
            },
            [&](const ir::Unary& unary) {
              return unary.op == ir::UnaryOp::Negate ? negated(values_of(*unary.operand)) : Values{};
            },
            [&](const ir::Binary& binary) {
              return combined(binary.op, values_of(*binary.lhs), values_of(*binary.rhs));
            },
            [&](const ir::Select& select) { return hull(values_of(*select.if_true), values_of(*select.if_false)); },
        },
        expr.node);
  }

  const ir::Program& program_;
  std::int64_t levels_;
  std::map<ir::FieldId, Values> fields_;  ///< All that each has been given so far.
  Values here_;                           ///< The levels of the block at hand.
};

}  // namespace

ir::Halo halo_for_indexed_levels(const ir::Program& program, std::int64_t levels,
                                 std::map<ir::FieldId, Values> parameters) {
  Estimate estimate(program, levels, std::move(parameters));
  for (const ir::Computation& computation : program.computations) {
    for (const ir::Block& block : computation.blocks) estimate.add(block);
  }
  return estimate.halo;
}

}  // namespace plumbline::verify
