#include "codegen/passes/passes.h"

namespace plumbline::codegen {
namespace {

/// A field is live if it is a parameter or a live statement reads it; a statement, if it writes a live field.
class Liveness {
 public:
  explicit Liveness(const Plan& plan) {
    for (const ir::Field& field : plan.program.fields) live_.push_back(ir::is_parameter(field.role));
    std::vector<const Stage*> stages;
    for (const Kernel& kernel : plan.kernels) {
      for_each_stage(kernel, [&](const Stage& stage) { stages.push_back(&stage); });
    }
    // Loops and sweeps carry values to earlier statements, so one walk from the end may not find them all.
    do {
      grew_ = false;
      for (auto stage = stages.rbegin(); stage != stages.rend(); ++stage) mark((*stage)->body);
    } while (grew_);
  }

  ir::Body prune(const ir::Body& body) {
    ir::Body kept;
    for (const ir::StmtRef& stmt : body) {
      if (mark(*stmt)) {
        kept.push_back(ir::map_parts(*stmt, std::identity{}, [&](const ir::Body& nested) { return prune(nested); }));
      } else {
        pruned_ = true;
      }
    }
    return kept;
  }

  [[nodiscard]] bool pruned() const { return pruned_; }

 private:
  bool mark(const ir::Body& body) {
    bool any = false;
    for (auto stmt = body.rbegin(); stmt != body.rend(); ++stmt) any |= mark(**stmt);
    return any;
  }

  /// Whether `stmt` is live. If so, what it reads now is too.
  bool mark(const ir::Stmt& stmt) {
    const auto* assignment = std::get_if<ir::Assign>(&stmt.node);
    bool live = assignment && live_[assignment->target.field];
    ir::for_each_body(stmt, [&](const ir::Body& body) { live |= mark(body); });
    if (live) ir::for_each_operand(stmt, [&](const ir::ExprRef& operand) { mark_reads(operand); });
    return live;
  }

  void mark_reads(const ir::ExprRef& root) {
    ir::for_each_expr(root, [&](const ir::Expr& expr) {
      const auto* read = std::get_if<ir::Read>(&expr.node);
      if (read && !live_[read->access.field]) live_[read->access.field] = grew_ = true;
    });
  }

  std::vector<bool> live_;
  bool grew_ = false;
  bool pruned_ = false;
};

}  // namespace

bool remove_dead_code(Plan& plan) {
  Liveness liveness(plan);
  for (Kernel& kernel : plan.kernels) {
    for (Sweep& sweep : kernel.sweeps) {
      for (Stage& stage : sweep.stages) stage.body = liveness.prune(stage.body);
    }
  }
  remove_empty_stages(plan);
  return liveness.pruned();
}

}  // namespace plumbline::codegen
