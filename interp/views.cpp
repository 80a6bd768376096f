#include "interp/views.h"

namespace plumbline::interp {

Changes::Changes(const std::vector<ir::Use>& uses, const ir::Stmt& loop) {
  for (const ir::Use& use : uses) {
    if (use.writes) fields.insert(use.access.field);
  }
  ir::for_each_stmt(loop, [&](const ir::Stmt& stmt) {
    const auto* action = std::get_if<ir::Action>(&stmt.node);
    if (!action) return;
    const auto* allocate = std::get_if<ir::Allocate>(&action->node);
    if ((allocate && allocate->outlives_block) || std::holds_alternative<ir::Release>(action->node))
      throw ShapeInDoubt{};
    if (allocate) views.insert(allocate->view);
    if (const auto* section = std::get_if<ir::Section>(&action->node)) views.insert(section->view);
    if (const auto* sequence = std::get_if<ir::Sequence>(&action->node)) views.insert(sequence->view);
  });
}

bool Changes::reach(const ir::ExprRef& expr) const {
  bool is_reached = false;
  ir::for_each_expr(expr, [&](const ir::Expr& part) {
    if (const auto* read = std::get_if<ir::Read>(&part.node))
      is_reached |=
          fields.contains(read->access.field) || (read->access.view != 0 && views.contains(read->access.view));
    if (const auto* inquiry = std::get_if<ir::Inquiry>(&part.node)) is_reached |= views.contains(inquiry->view);
  });
  return is_reached;
}

}  // namespace plumbline::interp
