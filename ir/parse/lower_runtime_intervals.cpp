// `interval(0, n)`: a block on all the levels that the bound may reach, with each statement under a test of `K`.
#include <algorithm>
#include <utility>

#include "ir/parse/lowering.h"
#include "ir/walk.h"

namespace plumbline::ir::front {
namespace {

bool is_field(const Node* bound, const Frame& frame) {
  return bound && bound->kind == Kind::Name && frame.fields.contains(bound->text);
}

/// The bounds guard a constant K offset, so it needs no halo, and is checked where it is used.
Access guarded(Access access, Type integers) {
  if (access.offset.k != 0) access.level = make_integer(std::exchange(access.offset.k, 0), integers);
  return access;
}

ExprRef guarded(const ExprRef& expr, Type integers) {
  Expr rebuilt = *map_operands(expr, [&](const ExprRef& operand) { return guarded(operand, integers); });
  if (auto* read = std::get_if<Read>(&rebuilt.node)) read->access = guarded(read->access, integers);
  return std::make_shared<const Expr>(std::move(rebuilt));
}

Body guarded(const Body& body, Type integers) {
  Body rebuilt;
  for (const StmtRef& stmt : body) {
    if (std::holds_alternative<Scan>(stmt->node) || std::holds_alternative<Reduce>(stmt->node)) {
      illegal(stmt->pos, "interval-bound", "a scan or a reduction needs an interval with constant bounds",
              "give it a computation of its own");
    }
    Stmt copy = *map_parts(
        *stmt, [&](const ExprRef& expr) { return guarded(expr, integers); },
        [&](const Body& inner) { return guarded(inner, integers); });
    if (auto* assign = std::get_if<Assign>(&copy.node)) assign->target = guarded(assign->target, integers);
    rebuilt.push_back(std::make_shared<const Stmt>(std::move(copy)));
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
ExprRef Lowering::runtime_test(const Node& bound, bool is_start, FieldId levels, Body& prologue, const Frame& frame) {
  const FieldId id = frame.fields.at(bound.text);
  if (const Field& field = program_.fields[id]; !is_integer(field.type) || field.axes.k || !field.data_dims.empty()) {
    illegal(bound.pos, "interval-bound", fmt::format("`{}` cannot be a bound", bound.text),
            "a run-time bound is an integer scalar or an integer IJ field");
  }
  const auto whole = [&](int value) { return make_integer(value, program_.literal_int, bound.pos); };
  const ExprRef value = make_read(program_, {id}, bound.pos);
  const ExprRef level = is_start
                            ? make_binary(BinaryOp::Min, value, whole(0), bound.pos)
                            : make_binary(BinaryOp::Max, make_binary(BinaryOp::Subtract, value, whole(1), bound.pos),
                                          whole(0), bound.pos);
  const ExprRef checked = make_read(program_, {.field = levels, .level = level, .absolute = true}, bound.pos);
  const ExprRef sum =
      make_binary(BinaryOp::Add, value, make_binary(BinaryOp::Subtract, checked, level, bound.pos), bound.pos);
  const FieldId kept = add_field(bound.text + "_bound", false, {kIJK, sum->type}, bound.pos);
  prologue.push_back(make_assign(program_, {kept}, sum, bound.pos));
  return make_binary(is_start ? BinaryOp::GreaterEqual : BinaryOp::Less, make_level(program_.literal_int, bound.pos),
                     make_read(program_, {kept}, bound.pos), bound.pos);
}

/// The block gets a computation of its own, and `computation` goes on after it.
void Lowering::add_runtime_block(Computation& computation, const Statement& statement, const Node& interval,
                                 const Node* horizontal, Frame& frame) {
  const std::vector<const Node*> bounds = bind_arguments(interval, {"start", "end"});
  const auto fixed = [&](const Node* bound) {
    return is_field(bound, frame) ? std::nullopt : bound_of(*bound, {.k = true}, frame);
  };
  if (!bounds[0] || !bounds[1] || (!is_field(bounds[0], frame) && !fixed(bounds[0]))) {
    illegal(interval.pos, "interval-bound", "an interval with a run-time bound needs a start and an end",
            "give it both");
  }
  const Interval reach{fixed(bounds[0]).value_or(Bound{}), fixed(bounds[1]).value_or(Bound{true, 0})};

  const FieldId levels = add_field("interval_levels", false, {kIJK, program_.literal_int}, interval.pos);
  const Body numbering{make_assign(program_, {levels}, make_level(program_.literal_int, interval.pos), interval.pos)};
  Body prologue;
  ExprRef inside;
  for (const Node* bound : bounds) {
    if (!is_field(bound, frame)) continue;
    const ExprRef test = runtime_test(*bound, bound == bounds[0], levels, prologue, frame);
    inside = inside ? make_binary(BinaryOp::And, inside, test, interval.pos) : test;
  }
  Block block = lower_block(statement, reach, interval.pos, horizontal, frame);
  block.body = guarded(block.body, program_.literal_int);
  for (StmtRef& stmt : block.body) stmt = make_stmt(If{inside, {stmt}}, stmt->pos);

  std::vector<Computation>& all = program_.computations;
  if (!computation.blocks.empty())
    all.push_back({computation.order, std::exchange(computation.blocks, {}), computation.pos});
  for (const Body& body : {numbering, prologue})
    all.push_back({Order::Parallel, {{{}, body, interval.pos}}, computation.pos});
  all.push_back({computation.order, {std::move(block)}, computation.pos});
}

}  // namespace plumbline::ir::front
