#include <map>

#include "codegen/flow.h"
#include "codegen/passes/fold.h"
#include "codegen/passes/passes.h"
#include "codegen/touch.h"
#include "ir/build.h"
#include "support/overloaded.h"

namespace plumbline::codegen {
namespace {

/// Where the statements at hand are to run.
struct Guard {
  ir::ExprRef mask;        ///< Empty for everywhere.
  bool in_region = false;  ///< The mask stands for a region, outside which even constant offsets may be out of range.
  std::set<ir::FieldId> locals;  ///< Registers that are only used under the mask, and so may hold anything elsewhere.
};

std::map<ir::FieldId, int> count_touches(const ir::Body& body) {
  std::map<ir::FieldId, int> counts;
  for (const Touch& touch : touches_of(body)) ++counts[touch.field];
  return counts;
}

class Predication {
 public:
  Predication(Plan& plan, const Stage& stage) : plan_(plan), touches_in_stage_(count_touches(stage.body)) {}

  ir::Body convert(const ir::Body& body, const Guard& guard) {
    ir::Body out;
    append(out, body, guard);
    return out;
  }

 private:
  void append(ir::Body& out, const ir::Body& body, const Guard& guard) {
    for (const ir::StmtRef& stmt : body) {
      std::visit(Overloaded{
                     [&](const ir::Assign& assignment) { out.push_back(masked(stmt, assignment, guard)); },
                     [&](const ir::If& branch) { append(out, branch, guard); },
                     [&](const ir::While& loop) { append(out, loop, guard); },
                     [&](const ir::Region& region) { append(out, region, guard); },
                     [](const auto&) { throw std::logic_error("a stage holds a statement that was not lowered"); },
                 },
                 stmt->node);
    }
  }

  void append(ir::Body& out, const ir::If& branch, const Guard& guard) {
    const ir::FieldId taken = new_mask(out, branch.condition, guard);
    append(out, branch.then_body, {read(plan_, taken), guard.in_region, locals_of(branch.then_body)});
    if (branch.else_body.empty()) return;
    const ir::FieldId other = new_mask(out, ir::make_unary(ir::UnaryOp::Not, read(plan_, taken)), {guard.mask});
    append(out, branch.else_body, {read(plan_, other), guard.in_region, locals_of(branch.else_body)});
  }

  void append(ir::Body& out, const ir::While& loop, const Guard& guard) {
    if (std::ranges::any_of(touches_of({ir::make_stmt(loop)}), &Touch::any_level)) {
      // It stays in a region, outside which even its constant offsets may be out of range.
      const ir::StmtRef kept =
          guard.in_region ? ir::make_stmt(ir::Region{{}, {}, {ir::make_stmt(loop)}}) : ir::make_stmt(loop);
      out.push_back(ir::make_stmt(ir::If{guard.mask ? guard.mask : ir::make_bool(true), {kept}, {}}));
      return;
    }
    const ir::FieldId running = new_mask(out, loop.condition, guard);
    const Guard inside{read(plan_, running), guard.in_region, locals_of(loop.body)};
    ir::Body round = convert(loop.body, inside);
    round.push_back(masked(running, loop.condition, inside));
    out.push_back(ir::make_stmt(ir::While{inside.mask, std::move(round)}));
  }

  void append(ir::Body& out, const ir::Region& region, const Guard& guard) {
    if (!holds_loop(region.body)) {
      out.push_back(ir::make_stmt(ir::Region{region.i, region.j, convert(region.body, guard)}));
      return;
    }
    const ir::FieldId within = new_mask(out, ir::make_bool(false), {});
    const ir::StmtRef enter = assign(plan_, within, guard.mask ? guard.mask : ir::make_bool(true));
    out.push_back(ir::make_stmt(ir::Region{region.i, region.j, {enter}}));
    append(out, region.body, {read(plan_, within), true});
  }

  /// The registers whose values neither enter `body` nor leave it.
  [[nodiscard]] std::set<ir::FieldId> locals_of(const ir::Body& body) const {
    std::set<ir::FieldId> locals;
    for (const auto& [id, count] : count_touches(body)) {
      if (plan_.placements[id].storage == Storage::Register && count == touches_in_stage_.at(id)) locals.insert(id);
    }
    for (const ir::Access& exposed : flow_of(body).exposed) locals.erase(exposed.field);
    return locals;
  }

  /// A mask that holds where both `guard` and `condition` do.
  ir::FieldId new_mask(ir::Body& out, const ir::ExprRef& condition, const Guard& guard) {
    const ir::FieldId mask = add_temporary(plan_, "mask", Type::Bool, ir::kIJK, {Storage::Register});
    if (guard.mask) out.push_back(assign(plan_, mask, ir::make_bool(false)));
    out.push_back(masked(mask, condition, guard));
    return mask;
  }

  ir::StmtRef masked(ir::FieldId target, const ir::ExprRef& value, const Guard& guard) {
    const ir::StmtRef stmt = assign(plan_, target, value);
    return masked(stmt, std::get<ir::Assign>(stmt->node), guard);
  }

  ir::StmtRef masked(const ir::StmtRef& stmt, const ir::Assign& assignment, const Guard& guard) {
    if (!guard.mask) return stmt;
    if (guard.in_region || !surely_in_range(*stmt)) return ir::make_stmt(ir::If{guard.mask, {stmt}, {}});
    if (guard.locals.contains(assignment.target.field)) return stmt;
    const ir::ExprRef old_value = ir::make_read(plan_.program, assignment.target);
    return ir::make_stmt(ir::Assign{assignment.target, ir::make_select(guard.mask, assignment.value, old_value)});
  }

  /// Constant offsets are in range whatever the branches, if only in spare levels; run-time indices only where they are
  /// reached.
  [[nodiscard]] bool surely_in_range(const ir::Stmt& stmt) const {
    for (const ir::Use& use : ir::uses_of(stmt)) {
      if (use.access.level) return false;
      const std::vector<std::int64_t>& lengths = plan_.program.fields[use.access.field].data_dims;
      for (std::size_t d = 0; d < lengths.size(); ++d) {
        const auto index = constant_of(*use.access.indices[d]);
        if (!index || *index < 0 || *index >= lengths[d]) return false;
      }
    }
    return true;
  }

  Plan& plan_;
  std::map<ir::FieldId, int> touches_in_stage_;
};

}  // namespace

bool predicate_branches(Plan& plan) {
  const std::size_t fields_before = plan.placements.size();
  for_each_pointwise_stage(plan, [&](Stage& stage) { stage.body = Predication(plan, stage).convert(stage.body, {}); });
  return plan.placements.size() > fields_before;
}

}  // namespace plumbline::codegen
