#include "verify/suspects/sites.h"

#include <fmt/format.h>

#include "interp/observers/tape.h"
#include "ir/walk.h"
#include "support/source_text.h"

namespace plumbline::verify::suspects {
namespace {

ir::ExprRef copy_of(const ir::ExprRef& expr) { return ir::map_operands(expr, copy_of); }

ir::Body copy_of_body(const ir::Body& body) {
  ir::Body copy;
  for (const ir::StmtRef& stmt : body) copy.push_back(ir::map_parts(*stmt, copy_of, copy_of_body));
  return copy;
}

std::string key_of(const SourcePos& pos) {
  return fmt::format("{}:{}:{}:{}", fmt::ptr(pos.source.get()), pos.line, pos.column, pos.length);
}

/// A lowering may make several nodes of one word.
std::string kind_of(const ir::Expr& expr) {
  const auto* binary = std::get_if<ir::Binary>(&expr.node);
  const auto* unary = std::get_if<ir::Unary>(&expr.node);
  const auto* literal = std::get_if<ir::Literal>(&expr.node);
  const auto* pointwise = std::get_if<ir::Pointwise>(&expr.node);
  const double detail = binary      ? static_cast<int>(binary->op)
                        : unary     ? static_cast<int>(unary->op)
                        : pointwise ? static_cast<int>(pointwise->node.index())
                        : literal   ? std::visit([](auto x) { return static_cast<double>(x); }, literal->value)
                                    : 0;
  return fmt::format("{} {} {}", expr.node.index(), name_of(expr.type), detail);
}

bool chooses_by_size(const ir::Expr& expr) {
  const auto* binary = std::get_if<ir::Binary>(&expr.node);
  return binary && binary->op >= ir::BinaryOp::Min && binary->op <= ir::BinaryOp::NotEqual;
}

}  // namespace

ir::Program unshared(const ir::Program& program) {
  ir::Program copy = program;
  for (ir::Computation& computation : copy.computations) {
    for (ir::Block& block : computation.blocks) block.body = copy_of_body(block.body);
  }
  return copy;
}

LineKey line_key(const SourcePos& pos) { return {pos.source ? pos.source->path : "", pos.line}; }

Sites::Sites(const ir::Program& original) : program(unshared(original)) {
  // The first computation of a Fortran routine only declares its arguments.
  for (std::size_t n = program.routine ? 1 : 0; n < program.computations.size(); ++n) {
    for (const ir::Block& block : program.computations[n].blocks) add_body(block.body, {.computation = n});
  }
  for (Site& site : expressions) site.pos = pos_of(*site.first().expr), site.text = text_of(*site.first().expr);
}

void Sites::add_body(const ir::Body& body, Seat around) {
  for (const ir::StmtRef& stmt : body) {
    around.stmt = stmt, around.body = &body, around.number = seats.size();
    const Seat& seat = seats.emplace_back(around);
    seat_of_[stmt.get()] = &seat;
    const auto* assign = std::get_if<ir::Assign>(&stmt->node);
    const bool is_first_there = seat.number == 0 || key_of(seats[seat.number - 1].stmt->pos) != key_of(stmt->pos);
    const std::string key = fmt::format("{} {} {}", key_of(stmt->pos), stmt->node.index(),
                                        assign && !is_first_there ? key_of(assign->value->pos) : "");
    const auto [entry, is_new] = statement_at_.try_emplace(key, statements.size());
    if (is_new) statements.emplace_back();
    statements[entry->second].push_back(&seat);

    const auto* scan = std::get_if<ir::Scan>(&stmt->node);
    ir::for_each_body(*stmt, [&](const ir::Body& inner) {
      add_body(inner, {.parent = &seat, .computation = seat.computation, .scan = scan ? scan : seat.scan});
    });
    add_operands(seat, key);
  }
}

void Sites::add_operands(const Seat& seat, const std::string& key) {
  const auto* scan = std::get_if<ir::Scan>(&seat.stmt->node);
  std::size_t number = 0;
  ir::for_each_operand(*seat.stmt, [&](const ir::ExprRef& root) {
    const bool is_marked = interp::is_marked(*seat.stmt, *root);
    const bool is_inside = scan && number >= scan->arguments.size();
    // The stores of one call in gt4py.next share their bounds, but not their values.
    const bool is_own = is_marked && std::holds_alternative<ir::Action>(seat.stmt->node);
    add_spot({root, root, nullptr, &seat, is_inside ? scan : seat.scan, !is_marked},
             fmt::format("{} {} {}", key, number++, is_own ? seat.number : 0));
  });
}

void Sites::add_spot(const Spot& given, const std::string& key_in_parent) {
  const ir::Expr& expr = *given.expr;
  const Spot& spot = spots_[&expr] = given;
  const std::string key = ir::pointwise_as<ir::Fetch>(expr) ? key_in_parent : key_of(expr.pos) + kind_of(expr);
  if (expr.pos.source && expr.pos.line > 0) {
    const auto [entry, is_new] = expression_at_.try_emplace(key, expressions.size());
    if (is_new) expressions.emplace_back();
    expressions[entry->second].spots.push_back(&spot);
  }
  const bool indexes = spot.in_index || std::holds_alternative<ir::Read>(expr.node);
  int slot = 0;
  static_cast<void>(ir::map_operands(spot.expr, [&](const ir::ExprRef& operand) {
    add_spot({operand, spot.root, &expr, spot.seat, spot.scan, indexes, spot.decides || chooses_by_size(expr)},
             fmt::format("{} {}", key, slot++));
    return operand;
  }));
}

std::string Sites::text_of(const ir::Expr& expr) const {
  if (const auto* fetch = ir::pointwise_as<ir::Fetch>(expr); fetch && !program.fields[fetch->field].is_made)
    return program.fields[fetch->field].name;
  return source_text(expr.pos);
}

SourcePos Sites::pos_of(const ir::Expr& expr) const {
  if (!ir::pointwise_as<ir::Fetch>(expr)) return expr.pos;
  const Spot& spot = spot_of(expr);
  SourcePos around = spot.parent ? spot.parent->pos : spot.seat->stmt->pos;
  const std::string name = text_of(expr);
  const std::size_t at = source_text(around).find(name);
  if (at != std::string::npos) around.column += static_cast<int>(at), around.length = static_cast<int>(name.size());
  return around;
}

}  // namespace plumbline::verify::suspects
