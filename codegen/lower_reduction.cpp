#include <limits>

#include "codegen/lower.h"
#include "ir/build.h"

namespace plumbline::codegen {
namespace {

using ir::BinaryOp;
using ir::ReduceKind;

constexpr ir::Interval kBottomLevel{{false, 0}, {false, 1}};
constexpr ir::Interval kTopLevel{{true, -1}, {true, 0}};

/// One result of a reduction, and the field that holds what is left to reduce.
struct Partial {
  ReduceKind kind;
  ir::FieldId target;
  ir::FieldId source;
};

ir::ExprRef identity_of(ReduceKind kind, Type type) {
  if (is_float(type)) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    return ir::make_float(kind == ReduceKind::Sum ? 0.0 : kind == ReduceKind::Min ? kInfinity : -kInfinity, type);
  }
  const std::int64_t greatest = std::numeric_limits<std::int64_t>::max() >> (64 - 8 * size_of(type));
  return ir::make_integer(kind == ReduceKind::Sum ? 0 : kind == ReduceKind::Min ? greatest : -greatest - 1, type);
}

/// A NaN sticks. `min` might drop it, and with it all that came before.
ir::StmtRef combine(const Plan& plan, ReduceKind kind, ir::FieldId total_id, ir::FieldId item_id) {
  const ir::ExprRef total = read(plan, total_id), item = read(plan, item_id);
  if (kind == ReduceKind::Sum) return assign(plan, total_id, ir::make_binary(BinaryOp::Add, total, item));
  ir::ExprRef wins = ir::make_binary(kind == ReduceKind::Min ? BinaryOp::Less : BinaryOp::Greater, item, total);
  if (is_float(item->type)) wins = ir::make_binary(BinaryOp::Or, wins, ir::make_unary(ir::UnaryOp::IsNan, item));
  return assign(plan, total_id, ir::make_select(wins, item, total));
}

/// Starts at the bottom and stores at the top, since the interval itself may be empty.
void reduce_columns(Plan& plan, std::vector<Partial>& partials, Stage evaluate, bool last) {
  Stage start{kBottomLevel}, store{kTopLevel};
  for (Partial& partial : partials) {
    const Type type = plan.program.fields[partial.source].type;
    const ir::FieldId column = add_temporary(plan, "column", type, ir::kIJ, {});
    start.body.push_back(assign(plan, column, identity_of(partial.kind, type)));
    evaluate.body.push_back(combine(plan, partial.kind, column, partial.source));
    if (last) store.body.push_back(assign(plan, partial.target, read(plan, column)));
    partial.source = column;
  }
  Sweep sweep{ir::Order::Forward, {std::move(start), std::move(evaluate)}};
  if (last) sweep.stages.push_back(std::move(store));
  plan.kernels.push_back({Schedule::Levels, {std::move(sweep)}});
}

void collapse(Plan& plan, Partial& partial, Schedule schedule, ir::Interval interval, bool last) {
  const Type type = plan.program.fields[partial.source].type;
  ir::Axes axes = plan.program.fields[partial.source].axes;
  (schedule == Schedule::CollapseI ? axes.i : axes.j) = false;

  const ir::FieldId result = last ? partial.target : add_temporary(plan, "line", type, axes, {});
  const ir::FieldId total = add_temporary(plan, "total", type, ir::kIJK, {Storage::Register});
  const ir::FieldId item = add_temporary(plan, "item", type, ir::kIJK, {Storage::Register});
  ir::Body body{assign(plan, total, identity_of(partial.kind, type)), assign(plan, item, read(plan, partial.source)),
                combine(plan, partial.kind, total, item), assign(plan, result, read(plan, total))};

  Stage stage{axes.k ? interval : kBottomLevel, {}, {}, std::move(body)};
  plan.kernels.push_back({schedule, {{ir::Order::Parallel, {std::move(stage)}}}});
  partial.source = result;
}

}  // namespace

void lower_reduction(Plan& plan, const ir::Reduce& reduce, ir::Interval interval) {
  const ir::Axes over = reduce.over;
  const ir::FieldId value = add_temporary(plan, "value", reduce.value->type, ir::kIJK, {});
  std::vector<Partial> partials{{reduce.kind, reduce.targets.front(), value}};
  if (reduce.kind == ReduceKind::MinMax) {
    partials = {{ReduceKind::Min, reduce.targets[0], value}, {ReduceKind::Max, reduce.targets[1], value}};
  }

  Stage evaluate{interval, {}, {}, {assign(plan, value, reduce.value)}};
  if (over.k) {
    reduce_columns(plan, partials, std::move(evaluate), !over.i && !over.j);
  } else {
    plan.kernels.push_back({Schedule::Tiles, {{ir::Order::Parallel, {std::move(evaluate)}}}});
  }
  for (Partial& partial : partials) {
    if (over.i) collapse(plan, partial, Schedule::CollapseI, interval, !over.j);
    if (over.j) collapse(plan, partial, Schedule::CollapseJ, interval, true);
  }
}

Collapse collapse_of(const Kernel& kernel) {
  const ir::Body& body = kernel.sweeps.front().stages.front().body;
  const auto& start = std::get<ir::Assign>(body.at(0)->node);
  const auto& load = std::get<ir::Assign>(body.at(1)->node);
  return {body[0],
          body[1],
          body.at(2),
          body.at(3),
          start.target.field,
          load.target.field,
          std::get<ir::Read>(load.value->node).access.field};
}

}  // namespace plumbline::codegen
