#include "codegen/flow.h"

#include "codegen/passes/fold.h"
#include "ir/walk.h"

namespace plumbline::codegen {
namespace {

using FieldSet = std::set<ir::FieldId>;

void follow(const ir::Body& body, FieldSet& written, std::vector<ir::Access>& exposed) {
  const auto note_read = [&](const ir::Expr& expr) {
    const auto* read = std::get_if<ir::Read>(&expr.node);
    if (read && !(is_centre(read->access) && written.contains(read->access.field))) exposed.push_back(read->access);
  };
  for (const ir::StmtRef& stmt : body) {
    ir::for_each_operand(*stmt, [&](const ir::ExprRef& operand) { ir::for_each_expr(operand, note_read); });
    std::vector<FieldSet> arms;
    ir::for_each_body(*stmt, [&](const ir::Body& arm) { follow(arm, arms.emplace_back(written), exposed); });

    const auto* assignment = std::get_if<ir::Assign>(&stmt->node);
    if (assignment && is_centre(assignment->target)) written.insert(assignment->target.field);
    if (!std::holds_alternative<ir::If>(stmt->node)) continue;
    for (const ir::FieldId id : arms[0]) {
      if (arms[1].contains(id)) written.insert(id);
    }
  }
}

}  // namespace

Flow flow_of(const ir::Body& body) {
  Flow flow;
  follow(body, flow.written, flow.exposed);
  return flow;
}

}  // namespace plumbline::codegen
