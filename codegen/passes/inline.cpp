#include <map>
#include <set>

#include "codegen/passes/fold.h"
#include "codegen/passes/passes.h"
#include "codegen/touch.h"

namespace plumbline::codegen {
namespace {

/// In operations and loads at each point: about what a store and a loop of its own cost.
constexpr int kMostAddedWork = 12;
/// In nodes, over all the reads of one temporary. It keeps the code's growth linear.
constexpr int kMostAddedText = 64;

/// Where a stage stands in the plan.
struct Position {
  std::size_t stage = 0;
  std::size_t stretch = 0;  ///< The same for stages in a row with one interval, which are parallel or in one sweep.
};

/// All that the plan does with one field.
struct Usage {
  std::vector<Position> writes, reads;
  std::set<std::pair<int, int>> offsets;  ///< Of the reads.
  bool leaves_level = false;

  [[nodiscard]] bool leaves_column() const { return offsets.size() > offsets.count({0, 0}); }
};

bool is_costly(const ir::Expr& expr) {
  using enum ir::BinaryOp;
  if (const auto* unary = std::get_if<ir::Unary>(&expr.node)) return unary->op >= ir::UnaryOp::Sqrt;
  if (const auto* read = std::get_if<ir::Read>(&expr.node)) return read->access.level || !read->access.indices.empty();
  const auto* binary = std::get_if<ir::Binary>(&expr.node);
  return binary && (binary->op == Divide || binary->op == Modulo || binary->op == Power);
}

class Inliner {
 public:
  explicit Inliner(Plan& plan) : plan_(plan), usages_(plan.placements.size()) {
    std::size_t stretch = 0;
    const Sweep* before = nullptr;
    for (Kernel& kernel : plan.kernels) {
      for (Sweep& sweep : kernel.sweeps) {
        const bool is_fixed = collapses(kernel.schedule);
        for (Stage& stage : sweep.stages) {
          const bool goes_on = before && !is_fixed && stages_.back().stage->interval == stage.interval &&
                               (before == &sweep || std::max(before->order, sweep.order) == ir::Order::Parallel);
          stages_.push_back({&stage, {stages_.size(), goes_on ? stretch : ++stretch}, is_fixed});
          note(stage, stages_.back().at);
          before = is_fixed ? nullptr : &sweep;
        }
      }
    }
  }

  bool run() {
    for (const auto& [stage, at, is_fixed] : stages_) {
      if (is_fixed) continue;
      stage->body = substituted(stage->body);
      const auto* assignment = stage->body.size() == 1 ? std::get_if<ir::Assign>(&stage->body[0]->node) : nullptr;
      if (assignment && may_inline(*assignment, at) && pays(*assignment)) {
        values_[assignment->target.field] = assignment->value;
        stage->body.clear();
      }
    }
    return !values_.empty();
  }

 private:
  struct Entry {
    Stage* stage;
    Position at;
    bool is_fixed;  ///< It collapses a field, and must keep its form.
  };

  void note(const Stage& stage, Position at) {
    for (const Touch& touch : touches_of(stage.body)) {
      Usage& usage = usages_[touch.field];
      (touch.writes ? usage.writes : usage.reads).push_back(at);
      if (!touch.writes) usage.offsets.emplace(touch.offset.i, touch.offset.j);
      usage.leaves_level |= touch.leaves_level();
    }
  }

  /// Whether the value is the same wherever the temporary is read as where it is assigned.
  [[nodiscard]] bool may_inline(const ir::Assign& assignment, Position at) const {
    const ir::Field& field = plan_.program.fields[assignment.target.field];
    const Usage& usage = usages_[assignment.target.field];
    const auto follows = [&](Position read) { return read.stretch == at.stretch && read.stage > at.stage; };
    bool may = !ir::is_parameter(field.role) && field.axes == ir::kIJK && is_centre(assignment.target) &&
               usage.writes.size() == 1 && !usage.leaves_level && std::ranges::all_of(usage.reads, follows);
    ir::for_each_expr(assignment.value, [&](const ir::Expr& expr) {
      const auto* read = std::get_if<ir::Read>(&expr.node);
      if (!read) return;
      const std::vector<Position>& writes = usages_[read->access.field].writes;
      may &= writes.empty() || writes.back().stage < at.stage;
    });
    return may;
  }

  [[nodiscard]] bool pays(const ir::Assign& assignment) const {
    const Usage& usage = usages_[assignment.target.field];
    int nodes = 0, work = 0;
    bool cheap = true;
    std::vector<Touch> loads;
    ir::for_each_expr(assignment.value, [&](const ir::Expr& expr) {
      const auto* read = std::get_if<ir::Read>(&expr.node);
      ++nodes;
      cheap &= !is_costly(expr);
      if (!read) {
        work += std::holds_alternative<ir::Literal>(expr.node) ? 0 : 1;
        return;
      }
      const ir::Field& field = plan_.program.fields[read->access.field];
      // An operand that could have stayed in a register would have to be stored instead.
      cheap &= !usage.leaves_column() || ir::is_parameter(field.role) || usages_[read->access.field].leaves_column();
      const Touch load{read->access.field, false, read->access.offset};
      if (field.role != ir::Role::Scalar && std::ranges::count(loads, load) == 0) loads.push_back(load), ++work;
    });
    return cheap && (std::ssize(usage.offsets) - 1) * work <= kMostAddedWork &&
           std::ssize(usage.reads) * nodes <= kMostAddedText;
  }

  [[nodiscard]] ir::ExprRef substituted(const ir::ExprRef& expr) const {
    const auto* read = std::get_if<ir::Read>(&expr->node);
    const auto value = read ? values_.find(read->access.field) : values_.end();
    if (value != values_.end()) return moved(value->second, read->access.offset, plan_.program);
    return ir::map_operands(expr, [&](const ir::ExprRef& operand) { return substituted(operand); });
  }

  [[nodiscard]] ir::Body substituted(const ir::Body& body) const {
    ir::Body result;
    for (const ir::StmtRef& stmt : body) {
      result.push_back(ir::map_parts(
          *stmt, [&](const ir::ExprRef& expr) { return substituted(expr); },
          [&](const ir::Body& nested) { return substituted(nested); }));
    }
    return result;
  }

  Plan& plan_;
  std::vector<Usage> usages_;
  std::vector<Entry> stages_;
  std::map<ir::FieldId, ir::ExprRef> values_;
};

}  // namespace

bool inline_temporaries(Plan& plan) {
  const bool changed = Inliner(plan).run();
  remove_empty_stages(plan);
  return changed;
}

}  // namespace plumbline::codegen
