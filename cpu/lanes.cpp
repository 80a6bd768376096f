#include "cpu/lanes.h"

#include "codegen/flow.h"
#include "codegen/lower.h"
#include "codegen/touch.h"

namespace plumbline::cpu {
namespace {

/// At least this many points go through a loop in step, until the last of them leaves it.
constexpr int kLanesInStep = 32;

std::int64_t narrowest_in(const codegen::Plan& plan, const codegen::Stage& stage) {
  std::int64_t bytes = 8;
  for (const codegen::Touch& touch : codegen::touches_of(stage.body)) {
    const ir::Field& field = plan.program.fields[touch.field];
    const bool is_mask = field.type == Type::Bool && plan.placements[touch.field].storage == codegen::Storage::Register;
    if (field.axes.i && !is_mask) bytes = std::min<std::int64_t>(bytes, size_of(field.type));
  }
  const auto note = [&](const ir::Expr& expr) {
    if (std::holds_alternative<ir::Cast>(expr.node) && expr.type != Type::Bool)
      bytes = std::min<std::int64_t>(bytes, size_of(expr.type));
  };
  for (const ir::StmtRef& top : stage.body) {
    ir::for_each_stmt(*top, [&](const ir::Stmt& stmt) {
      ir::for_each_operand(stmt, [&](const ir::ExprRef& operand) { ir::for_each_expr(operand, note); });
    });
  }
  return bytes;
}

}  // namespace

Lanes lanes_of(const codegen::Plan& plan, const codegen::Stage& stage) {
  return {narrowest_in(plan, stage), codegen::holds_loop(stage.body) ? kLanesInStep : 1};
}

bool may_repeat(const codegen::Plan& plan, const codegen::Stage& stage) {
  const std::vector<ir::Access> exposed = codegen::flow_of(stage.body).exposed;
  return std::ranges::none_of(codegen::touches_of(stage.body), [&](const codegen::Touch& touch) {
    const auto may_meet = [&](const ir::Access& read) {
      return read.field == touch.field && (touch.any_level || read.level || read.offset.k == touch.offset.k);
    };
    return touch.writes && plan.placements[touch.field].storage != codegen::Storage::Register &&
           std::ranges::any_of(exposed, may_meet);
  });
}

bool calls_library(const ir::Stmt& stmt) {
  bool found = false;
  const auto note = [&](const ir::Expr& expr) {
    const auto* unary = std::get_if<ir::Unary>(&expr.node);
    const auto* binary = std::get_if<ir::Binary>(&expr.node);
    found |= (unary && unary->op > ir::UnaryOp::Sqrt) ||
             (binary && binary->op == ir::BinaryOp::Power && is_float(expr.type));
  };
  ir::for_each_operand(stmt, [&](const ir::ExprRef& operand) { ir::for_each_expr(operand, note); });
  return found;
}

std::vector<ir::FieldId> stored_at_centre(const codegen::Plan& plan, const codegen::Stage& stage) {
  std::vector<ir::FieldId> stored;
  std::ranges::copy_if(codegen::flow_of(stage.body).written, std::back_inserter(stored),
                       [&](ir::FieldId id) { return plan.placements[id].storage != codegen::Storage::Register; });
  return stored;
}

}  // namespace plumbline::cpu
