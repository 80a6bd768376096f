#include "verify/inputs/flow.h"

#include "ir/walk.h"
#include "verify/inputs.h"

namespace plumbline::verify {
namespace {

using Fields = std::vector<ir::FieldId>;

void add_reads(const ir::Expr& expr, Fields& fields) {
  ir::for_each_expr(std::make_shared<const ir::Expr>(expr), [&](const ir::Expr& inner) {
    if (const std::optional<ir::FieldId> field = ir::field_read_by(inner)) fields.push_back(*field);
  });
}

bool same_place(const SourcePos& a, const SourcePos& b) {
  return a.source == b.source && a.line == b.line && a.column == b.column && a.length == b.length;
}

}  // namespace

Flow::Flow(const ir::Program& program) : program_(program), sources_(program.fields.size()) {
  for (const ir::Computation& computation : program.computations) {
    for (const ir::Block& block : computation.blocks) {
      for (const ir::StmtRef& stmt : block.body) add(*stmt, {});
    }
  }
}

void Flow::add(const ir::Stmt& stmt, Fields guards) {
  ir::for_each_operand(stmt, [&](const ir::ExprRef& operand) { add_reads(*operand, guards); });
  const auto feed = [&](ir::FieldId target) { sources_[target].insert(guards.begin(), guards.end()); };
  if (const auto* loop = std::get_if<ir::For>(&stmt.node)) feed(loop->counter);
  if (const auto* action = std::get_if<ir::Action>(&stmt.node);
      action && std::holds_alternative<ir::Fold>(action->node))
    feed(std::get<ir::Fold>(action->node).target);
  if (std::holds_alternative<ir::Assign>(stmt.node) || std::holds_alternative<ir::Scan>(stmt.node) ||
      std::holds_alternative<ir::Reduce>(stmt.node)) {
    for (const ir::Use& use : ir::uses_of(stmt)) {
      if (use.writes) feed(use.access.field);
    }
  }
  ir::for_each_body(stmt, [&](const ir::Body& body) {
    for (const ir::StmtRef& inner : body) add(*inner, guards);
  });
}

Fields Flow::closure(Fields fields) const {
  std::vector<bool> seen(sources_.size());
  Fields parameters;
  for (std::size_t n = 0; n < fields.size(); ++n) {
    const ir::FieldId field = fields[n];
    if (seen[field]) continue;
    seen[field] = true;
    if (ir::is_parameter(program_.fields[field].role)) parameters.push_back(field);
    fields.insert(fields.end(), sources_[field].begin(), sources_[field].end());
  }
  return parameters;
}

Fields Flow::behind(const ir::Expr& expr) const {
  Fields fields;
  add_reads(expr, fields);
  return closure(std::move(fields));
}

Fields Flow::behind(const SourcePos& pos) const {
  Fields of_expression, of_statement;
  ir::for_each_stmt(program_, [&](const ir::Stmt& stmt) {
    ir::for_each_operand(stmt, [&](const ir::ExprRef& operand) {
      if (same_place(stmt.pos, pos)) add_reads(*operand, of_statement);
      ir::for_each_expr(operand, [&](const ir::Expr& expr) {
        if (same_place(expr.pos, pos)) add_reads(expr, of_expression);
      });
    });
  });
  return closure(of_expression.empty() ? of_statement : of_expression);
}

std::vector<std::string> parameters_behind(const ir::Program& program, const SourcePos& pos) {
  std::vector<std::string> names;
  for (const ir::FieldId id : Flow(program).behind(pos)) names.push_back(program.fields[id].name);
  return names;
}

}  // namespace plumbline::verify
