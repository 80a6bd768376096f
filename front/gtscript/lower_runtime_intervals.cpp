// `interval(0, n)`: a block on all the levels that the bound may reach, with each statement under a test of `K`.
#include <algorithm>
#include <utility>

#include "front/gtscript/lowering.h"
#include "ir/walk.h"

namespace plumbline::front {
namespace {

bool is_field(const Node* bound, const Frame& frame) {
  return bound && bound->kind == Kind::Name && frame.fields.contains(bound->text);
}

/// The bounds guard a constant K offset, so it needs no halo, and is checked where it is used.
ir::Access guarded(ir::Access access, Type integers) {
  if (access.offset.k != 0) access.level = ir::make_integer(std::exchange(access.offset.k, 0), integers);
  return access;
}

ir::ExprRef guarded(const ir::ExprRef& expr, Type integers) {
  ir::Expr rebuilt = *map_operands(expr, [&](const ir::ExprRef& operand) { return guarded(operand, integers); });
  if (auto* read = std::get_if<ir::Read>(&rebuilt.node)) read->access = guarded(read->access, integers);
  return std::make_shared<const ir::Expr>(std::move(rebuilt));
}

ir::Body guarded(const ir::Body& body, Type integers) {
  ir::Body rebuilt;
  for (const ir::StmtRef& stmt : body) {
    if (std::holds_alternative<ir::Scan>(stmt->node) || std::holds_alternative<ir::Reduce>(stmt->node)) {
      illegal(stmt->pos, "interval-bound", "a scan or a reduction needs an interval with constant bounds",
              "give it a computation of its own");
    }
    ir::Stmt copy = *map_parts(
        *stmt, [&](const ir::ExprRef& expr) { return guarded(expr, integers); },
        [&](const ir::Body& inner) { return guarded(inner, integers); });
    if (auto* assign = std::get_if<ir::Assign>(&copy.node)) assign->target = guarded(assign->target, integers);
    rebuilt.push_back(std::make_shared<const ir::Stmt>(std::move(copy)));
  }
  return rebuilt;
}

}  // namespace

bool Lowering::has_runtime_bound(const Node& interval, const Frame& frame) {
  return std::ranges::any_of(bind_arguments(interval, {"start", "end"}),
                             [&](const Node* bound) { return is_field(bound, frame); });
}

/// The bound is evaluated once, before the block. It is passed through a read of `levels`, whose value is `K`, so that
/// one outside the domain stops the run.
ir::ExprRef Lowering::runtime_test(const Node& bound, bool is_start, ir::FieldId levels, ir::Body& prologue,
                                   const Frame& frame) {
  const ir::FieldId id = frame.fields.at(bound.text);
  if (const ir::Field& field = program_.fields[id];
      !is_integer(field.type) || field.axes.k || !field.data_dims.empty()) {
    illegal(bound.pos, "interval-bound", fmt::format("`{}` cannot be a bound", bound.text),
            "a run-time bound is an integer scalar or an integer IJ field");
  }
  const auto whole = [&](int value) { return ir::make_integer(value, program_.literal_int, bound.pos); };
  const ir::ExprRef value = ir::make_read(program_, {id}, bound.pos);
  const ir::ExprRef level =
      is_start ? ir::make_binary(ir::BinaryOp::Min, value, whole(0), bound.pos)
               : ir::make_binary(ir::BinaryOp::Max, ir::make_binary(ir::BinaryOp::Subtract, value, whole(1), bound.pos),
                                 whole(0), bound.pos);
  const ir::ExprRef checked = ir::make_read(program_, {.field = levels, .level = level, .absolute = true}, bound.pos);
  const ir::ExprRef sum = ir::make_binary(
      ir::BinaryOp::Add, value, ir::make_binary(ir::BinaryOp::Subtract, checked, level, bound.pos), bound.pos);
  const ir::FieldId kept = add_field(bound.text + "_bound", false, {ir::kIJK, sum->type}, bound.pos);
  prologue.push_back(ir::make_assign(program_, {kept}, sum, bound.pos));
  return ir::make_binary(is_start ? ir::BinaryOp::GreaterEqual : ir::BinaryOp::Less,
                         ir::make_level(program_.literal_int, bound.pos), ir::make_read(program_, {kept}, bound.pos),
                         bound.pos);
}

/// The block gets a computation of its own, and `computation` goes on after it.
void Lowering::add_runtime_block(ir::Computation& computation, const Statement& statement, const Node& interval,
                                 const Node* horizontal, Frame& frame) {
  const std::vector<const Node*> bounds = bind_arguments(interval, {"start", "end"});
  const auto fixed = [&](const Node* bound) {
    return is_field(bound, frame) ? std::nullopt : bound_of(*bound, {.k = true}, frame);
  };
  if (!bounds[0] || !bounds[1] || (!is_field(bounds[0], frame) && !fixed(bounds[0]))) {
    illegal(interval.pos, "interval-bound", "an interval with a run-time bound needs a start and an end",
            "give it both");
  }
  const ir::Interval reach{fixed(bounds[0]).value_or(ir::Bound{}), fixed(bounds[1]).value_or(ir::Bound{true, 0})};

  const ir::FieldId levels = add_field("interval_levels", false, {ir::kIJK, program_.literal_int}, interval.pos);
  const ir::Body numbering{
      ir::make_assign(program_, {levels}, ir::make_level(program_.literal_int, interval.pos), interval.pos)};
  ir::Body prologue;
  ir::ExprRef inside;
  for (const Node* bound : bounds) {
    if (!is_field(bound, frame)) continue;
    const ir::ExprRef test = runtime_test(*bound, bound == bounds[0], levels, prologue, frame);
    inside = inside ? ir::make_binary(ir::BinaryOp::And, inside, test, interval.pos) : test;
  }
  ir::Block block = lower_block(statement, reach, interval.pos, horizontal, frame);
  block.body = guarded(block.body, program_.literal_int);
  for (ir::StmtRef& stmt : block.body) stmt = ir::make_stmt(ir::If{inside, {stmt}}, stmt->pos);

  std::vector<ir::Computation>& all = program_.computations;
  if (!computation.blocks.empty())
    all.push_back({computation.order, std::exchange(computation.blocks, {}), computation.pos});
  for (const ir::Body& body : {numbering, prologue})
    all.push_back({ir::Order::Parallel, {{{}, body, interval.pos}}, computation.pos});
  all.push_back({computation.order, {std::move(block)}, computation.pos});
}

}  // namespace plumbline::front
