#include <map>

#include "codegen/passes/fold.h"
#include "codegen/passes/passes.h"
#include "codegen/touch.h"
#include "ir/build.h"

namespace plumbline::codegen {
namespace {

/// In nodes. It keeps the code's growth linear.
constexpr int kLargestFollowedValue = 32;

bool is_slow(const ir::Expr& expr) {
  using enum ir::BinaryOp;
  if (const auto* unary = std::get_if<ir::Unary>(&expr.node)) return unary->op >= ir::UnaryOp::Sqrt;
  const auto* binary = std::get_if<ir::Binary>(&expr.node);
  return binary && (binary->op == Divide || binary->op == Modulo || binary->op == Power);
}

class Hoister {
 public:
  explicit Hoister(Plan& plan) : plan_(plan) {
    for (const Kernel& kernel : plan.kernels) {
      for (const Touch& touch : touches_of(kernel)) writes_[touch.field] += touch.writes;
    }
  }

  bool run() {
    for_each_pointwise_stage(plan_, [&](Stage& stage) {
      range_ = stage.range;
      stage.body = hoisted(stage.body);
      const auto* assignment = stage.body.size() == 1 ? std::get_if<ir::Assign>(&stage.body[0]->node) : nullptr;
      if (assignment) follow(*assignment);
    });
    plan_.kernels.insert(plan_.kernels.begin(), kernels_.begin(), kernels_.end());
    return !kernels_.empty();
  }

 private:
  [[nodiscard]] const ir::Field& field(ir::FieldId id) const { return plan_.program.fields[id]; }

  /// Wherever such a temporary has a value, it is this one.
  void follow(const ir::Assign& assignment) {
    const ir::FieldId id = assignment.target.field;
    if (ir::is_parameter(field(id).role) || writes_[id] != 1 || !is_centre(assignment.target)) return;
    const ir::ExprRef value = on_any_level(assignment.value);
    int nodes = 0;
    if (value) ir::for_each_expr(value, [&](const ir::Expr&) { ++nodes; });
    if (value && nodes <= kLargestFollowedValue) values_[id] = value;
  }

  /// `expr` in terms of fields without levels that never change, or null.
  ir::ExprRef on_any_level(const ir::ExprRef& expr) {
    const auto [known, is_new] = flat_.try_emplace(expr);
    if (!is_new || std::holds_alternative<ir::Level>(expr->node)) return known->second;
    if (const auto* read = std::get_if<ir::Read>(&expr->node)) {
      const ir::Access& access = read->access;
      if (access.level || !access.indices.empty()) return nullptr;
      if (values_.contains(access.field))
        return known->second = moved(values_[access.field], access.offset, plan_.program);
      return known->second = !field(access.field).axes.k && writes_[access.field] == 0 ? expr : nullptr;
    }
    bool is_flat = true;
    const ir::ExprRef flat = ir::map_operands(expr, [&](const ir::ExprRef& operand) {
      const ir::ExprRef own = on_any_level(operand);
      is_flat &= own != nullptr;
      return own ? own : operand;
    });
    return known->second = is_flat ? flat : nullptr;
  }

  /// What only scalars feed, the system's compiler takes out of the loops.
  [[nodiscard]] bool pays(const ir::ExprRef& flat) const {
    bool slow = false, varies = false;
    ir::for_each_expr(flat, [&](const ir::Expr& expr) {
      const auto* read = std::get_if<ir::Read>(&expr.node);
      slow |= is_slow(expr);
      varies |= read && field(read->access.field).axes != ir::Axes{};
    });
    return slow && varies;
  }

  ir::ExprRef hoisted(const ir::ExprRef& expr) {
    const ir::ExprRef flat = on_any_level(expr);
    if (!flat) return ir::map_operands(expr, [&](const ir::ExprRef& operand) { return hoisted(operand); });
    if (!pays(flat)) return expr;
    const ir::FieldId id = add_temporary(plan_, "flat", expr->type, ir::kIJ, {Storage::Global, range_});
    const Stage once{{{false, 0}, {false, 1}}, range_, {}, {assign(plan_, id, flat)}};
    kernels_.push_back({Schedule::Tiles, {{ir::Order::Parallel, {once}}}});
    return read(plan_, id);
  }

  /// Outside a region, what it reads may be out of range.
  ir::Body hoisted(const ir::Body& body) {
    ir::Body result;
    const auto hoist = [&](const auto& part) { return hoisted(part); };
    for (const ir::StmtRef& stmt : body)
      result.push_back(std::holds_alternative<ir::Region>(stmt->node) ? stmt : ir::map_parts(*stmt, hoist, hoist));
    return result;
  }

  Plan& plan_;
  std::map<ir::FieldId, int> writes_;
  std::map<ir::FieldId, ir::ExprRef> values_;
  std::map<ir::ExprRef, ir::ExprRef> flat_;
  ir::Extent range_;  ///< Of the stage at hand.
  std::vector<Kernel> kernels_;
};

}  // namespace

bool hoist_from_levels(Plan& plan) { return Hoister(plan).run(); }

}  // namespace plumbline::codegen
