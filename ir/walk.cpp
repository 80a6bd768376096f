#include "ir/walk.h"

#include <algorithm>

#include "support/overloaded.h"

namespace plumbline::ir {
namespace {

template <class AnyAccess, class Visit>
void for_each_index(AnyAccess& access, const Visit& visit) {
  if (access.level) visit(access.level);
  for (auto& index : access.indices) visit(index);
}

template <class Node, class Visit>
void for_each_child_of_pointwise(Node& node, const Visit& visit) {
  if (auto* move = std::get_if<Move>(&node); move && move->by) visit(move->by);
  if (auto* move = std::get_if<Move>(&node)) visit(move->operand);
  if (auto* hop = std::get_if<Hop>(&node)) visit(hop->operand);
  if (auto* over = std::get_if<OverNeighbours>(&node)) visit(over->term);
  static_assert(std::variant_size_v<std::remove_const_t<Node>> == 6, "list the new node's operands above");
}

/// `Node` deduces to const or not, so that visiting and rewriting share one list of each node's children.
template <class Node, class Visit>
void for_each_child(Node& node, const Visit& visit) {
  if (auto* read = std::get_if<Read>(&node)) for_each_index(read->access, visit);
  if (auto* cast = std::get_if<Cast>(&node)) visit(cast->operand);
  if (auto* unary = std::get_if<Unary>(&node)) visit(unary->operand);
  if (auto* binary = std::get_if<Binary>(&node)) visit(binary->lhs), visit(binary->rhs);
  if (auto* select = std::get_if<Select>(&node)) {
    visit(select->condition), visit(select->if_true), visit(select->if_false);
  }
  if (auto* pointwise = std::get_if<Pointwise>(&node)) for_each_child_of_pointwise(pointwise->node, visit);
  static_assert(std::variant_size_v<std::remove_const_t<Node>> == 9, "list the new node's operands above");
}

template <class Node, class VisitExpr, class VisitBody>
void for_each_part_of_action(Node& node, const VisitExpr& expr, const VisitBody& body) {
  const auto given = [&](auto&... operands) { ((operands ? expr(operands) : void()), ...); };
  const auto all = [&](auto& operands) { std::ranges::for_each(operands, given); };
  const auto ranges = [&](auto& list) {
    for (auto& range : list) given(range.lower, range.upper);
  };
  if (auto* adopt = std::get_if<Adopt>(&node)) ranges(adopt->ranges);
  if (auto* allocate = std::get_if<Allocate>(&node)) ranges(allocate->ranges);
  if (auto* section = std::get_if<Section>(&node)) {
    for (auto& subscript : section->subscripts) given(subscript.first, subscript.last, subscript.step);
    all(section->lower_bounds);
  }
  if (auto* sequence = std::get_if<Sequence>(&node)) all(sequence->start), ranges(sequence->ranges);
  if (auto* fold = std::get_if<Fold>(&node)) expr(fold->count), body(fold->body), expr(fold->term);
  if (auto* require = std::get_if<Require>(&node)) expr(require->condition), all(require->shown);
  if (auto* unaliased = std::get_if<Unaliased>(&node)) body(unaliased->body);
  if (auto* store = std::get_if<Store>(&node)) {
    for (auto& extent : store->box) given(extent.start, extent.stop);
    expr(store->value);
  }
  static_assert(std::variant_size_v<std::remove_const_t<Node>> == 10, "list the new node's parts above");
}

template <class Node, class VisitExpr, class VisitBody>
void for_each_part(Node& node, const VisitExpr& expr, const VisitBody& body) {
  if (auto* assign = std::get_if<Assign>(&node)) expr(assign->value), for_each_index(assign->target, expr);
  if (auto* branch = std::get_if<If>(&node)) expr(branch->condition), body(branch->then_body), body(branch->else_body);
  if (auto* loop = std::get_if<While>(&node)) expr(loop->condition), body(loop->body);
  if (auto* loop = std::get_if<For>(&node)) expr(loop->start), expr(loop->stop), expr(loop->step), body(loop->body);
  if (auto* loop = std::get_if<For>(&node); loop && loop->until) expr(loop->until);
  if (auto* action = std::get_if<Action>(&node)) for_each_part_of_action(action->node, expr, body);
  if (auto* region = std::get_if<Region>(&node)) body(region->body);
  if (auto* reduce = std::get_if<Reduce>(&node)) expr(reduce->value);
  if (auto* scan = std::get_if<Scan>(&node)) {
    for (auto& argument : scan->arguments) expr(argument.value);
    body(scan->body);
    for (auto& member : scan->members) expr(member.init), expr(member.next);
  }
  static_assert(std::variant_size_v<std::remove_const_t<Node>> == 8, "list the new node's parts above");
}

class UseCollector {
 public:
  std::vector<Use> uses;

  void add(const Stmt& stmt) {
    const auto read_operands = [&] { for_each_operand(stmt, [&](const ExprRef& expr) { read(expr); }); };
    std::visit(Overloaded{
                   [&](const Assign& assign) { read_operands(), write(assign.target, stmt); },
                   [&](const If& branch) { read_operands(), add(branch.then_body), add(branch.else_body); },
                   [&](const While& loop) { read_operands(), add(loop.body); },
                   [&](const For& loop) { read_operands(), write({loop.counter}, stmt), add(loop.body); },
                   [&](const Region& region) { regions_.push_back(&region), add(region.body), regions_.pop_back(); },
                   [&](const Scan& scan) { add(scan, stmt); },
                   [&](const Reduce& reduce) {
                     read_operands();
                     for (const FieldId target : reduce.targets) write({target}, stmt);
                   },
                   [&](const Action& action) { read_operands(), add(action, stmt); },
               },
               stmt.node);
  }

 private:
  void add(const Body& body) {
    for (const StmtRef& stmt : body) add(*stmt);
  }

  void add(const Scan& scan, const Stmt& stmt) {
    for (const auto& member : scan.members) write({member.carry}, stmt);
    for (const auto& argument : scan.arguments) read(argument.value), write({argument.local}, stmt);
    add(scan.body);
    for (const auto& member : scan.members) read(member.next);
    for (const auto& member : scan.members) write({member.target}, stmt);
  }

  void add(const Action& action, const Stmt& stmt) {
    for_each_body(stmt, [&](const Body& body) { add(body); });
    if (const auto* adopt = std::get_if<Adopt>(&action.node)) uses.push_back({{adopt->field}, false, stmt.pos});
    if (const auto* allocate = std::get_if<Allocate>(&action.node)) write({allocate->field}, stmt);
    if (const auto* fold = std::get_if<Fold>(&action.node)) write({fold->counter}, stmt), write({fold->target}, stmt);
    if (const auto* store = std::get_if<Store>(&action.node)) write({store->target}, stmt);
    if (const auto* undefine = std::get_if<Undefine>(&action.node))
      write(std::get<Read>(undefine->read->node).access, stmt);
  }

  void read(const ExprRef& root) {
    for_each_expr(root, [&](const Expr& expr) {
      if (const auto* read = std::get_if<Read>(&expr.node)) uses.push_back({read->access, false, expr.pos, regions_});
      if (const auto* fetch = pointwise_as<Fetch>(expr)) uses.push_back({{fetch->field}, false, expr.pos});
      if (const auto* hop = pointwise_as<Hop>(expr)) uses.push_back({{hop->table}, false, expr.pos});
      if (const auto* over = pointwise_as<OverNeighbours>(expr)) uses.push_back({{over->table}, false, expr.pos});
    });
  }

  void write(const Access& target, const Stmt& stmt) { uses.push_back({target, true, stmt.pos, regions_}); }

  std::vector<const Region*> regions_;
};

}  // namespace

void for_each_expr(const ExprRef& expr, const std::function<void(const Expr&)>& visit) {
  for_each_child(expr->node, [&](const ExprRef& operand) { for_each_expr(operand, visit); });
  visit(*expr);
}

void for_each_operand(const Stmt& stmt, const std::function<void(const ExprRef&)>& visit) {
  for_each_part(stmt.node, visit, [](const Body&) {});
}

void for_each_body(const Stmt& stmt, const std::function<void(const Body&)>& visit) {
  const auto skip = [](const ExprRef&) {};
  for_each_part(stmt.node, skip, visit);
}

void for_each_stmt(const Stmt& stmt, const std::function<void(const Stmt&)>& visit) {
  visit(stmt);
  for_each_body(stmt, [&](const Body& body) {
    for (const StmtRef& nested : body) for_each_stmt(*nested, visit);
  });
}

void for_each_stmt(const Program& program, const std::function<void(const Stmt&)>& visit) {
  for (const Computation& computation : program.computations) {
    for (const Block& block : computation.blocks) {
      for (const StmtRef& stmt : block.body) for_each_stmt(*stmt, visit);
    }
  }
}

void for_each_expr(const Program& program, const std::function<void(const Expr&)>& visit) {
  for_each_stmt(program, [&](const Stmt& stmt) {
    for_each_operand(stmt, [&](const ExprRef& operand) { for_each_expr(operand, visit); });
  });
}

std::vector<Use> uses_of(const Stmt& stmt) {
  UseCollector collector;
  collector.add(stmt);
  return std::move(collector.uses);
}

std::vector<bool> written_fields(const Program& program) {
  std::vector<bool> written(program.fields.size());
  for (const Computation& computation : program.computations) {
    for (const Block& block : computation.blocks) {
      for (const StmtRef& stmt : block.body) {
        for (const Use& use : uses_of(*stmt)) {
          if (use.writes) written[use.access.field] = true;
        }
      }
    }
  }
  return written;
}

ExprRef map_operands(const ExprRef& expr, const ExprRewrite& rewrite) {
  Expr copy = *expr;
  for_each_child(copy.node, [&](ExprRef& operand) { operand = rewrite(operand); });
  return std::make_shared<const Expr>(std::move(copy));
}

StmtRef map_parts(const Stmt& stmt, const ExprRewrite& rewrite_expr, const BodyRewrite& rewrite_body) {
  Stmt copy = stmt;
  for_each_part(
      copy.node, [&](ExprRef& expr) { expr = rewrite_expr(expr); }, [&](Body& body) { body = rewrite_body(body); });
  return std::make_shared<const Stmt>(std::move(copy));
}

}  // namespace plumbline::ir
