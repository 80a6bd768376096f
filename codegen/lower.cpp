#include "codegen/lower.h"

#include "codegen/touch.h"
#include "ir/build.h"
#include "ir/call.h"

namespace plumbline::codegen {
namespace {

using ir::BinaryOp;
using ir::make_binary;

/// Lowers the statements that run on the domain widened by one range.
class StatementLowering {
 public:
  StatementLowering(Plan& plan, ir::Extent range) : plan_(plan), range_(range) {}

  ir::Body lower(const ir::Body& body) {
    ir::Body lowered;
    for (const ir::StmtRef& stmt : body) {
      if (const auto* loop = std::get_if<ir::For>(&stmt->node)) {
        append_loop(lowered, *loop);
      } else {
        lowered.push_back(ir::map_parts(*stmt, std::identity{}, [&](const ir::Body& nested) { return lower(nested); }));
      }
    }
    return lowered;
  }

  Sweep lower(const ir::Scan& scan, ir::Interval interval) {
    ir::Body start, step;
    for (const auto& member : scan.members) {
      plan_.program.fields[member.carry].axes = ir::kIJ;
      start.push_back(assign(plan_, member.carry, member.init));
    }
    for (const auto& argument : scan.arguments) step.push_back(assign(plan_, argument.local, argument.value));
    for (const ir::StmtRef& stmt : lower(scan.body)) step.push_back(stmt);

    // All members change at once, so no carry is stored until each next value is known.
    std::vector<ir::FieldId> next;
    for (const auto& member : scan.members) next.push_back(save(step, "next", member.next));
    for (std::size_t m = 0; m < next.size(); ++m) {
      step.push_back(assign(plan_, scan.members[m].carry, read(plan_, next[m])));
      step.push_back(assign(plan_, scan.members[m].target, read(plan_, next[m])));
    }

    const ir::Bound first = scan.forward ? interval.start : interval.end + -1;
    return {scan.forward ? ir::Order::Forward : ir::Order::Backward,
            {{{first, first + 1}, range_, {}, std::move(start)}, {interval, range_, {}, std::move(step)}}};
  }

  /// Stores a temporary's initial value in each of its components.
  ir::Body fill(ir::FieldId id) {
    const ir::Field field = plan_.program.fields[id];
    ir::Access target{id};
    std::vector<ir::FieldId> counters;
    for (std::size_t d = 0; d < field.data_dims.size(); ++d) {
      counters.push_back(temporary("component", Type::Int64));
      target.indices.push_back(read(plan_, counters.back()));
    }
    ir::Body body{ir::make_assign(plan_.program, target, field.fill)};
    for (std::size_t d = counters.size(); d-- > 0;) {
      const ir::ExprRef stop = ir::make_integer(field.data_dims[d]);
      body = {ir::make_stmt(ir::For{counters[d], ir::make_integer(0), stop, ir::make_integer(1), body})};
    }
    return lower(body);
  }

 private:
  ir::FieldId temporary(const std::string& stem, Type type) {
    return add_temporary(plan_, stem, type, ir::kIJK, {Storage::Global, range_});
  }

  ir::FieldId save(ir::Body& body, const std::string& stem, const ir::ExprRef& value) {
    const ir::FieldId id = temporary(stem, value->type);
    body.push_back(assign(plan_, id, value));
    return id;
  }

  /// The value that `bound` has now, whatever the loop's body writes.
  ir::ExprRef frozen(ir::Body& body, const std::string& stem, const ir::ExprRef& bound) {
    if (const auto* literal = std::get_if<ir::Literal>(&bound->node)) {
      return ir::make_integer(std::get<std::int64_t>(literal->value));
    }
    return read(plan_, save(body, stem, ir::convert(Type::Int64, bound)));
  }

  void append_loop(ir::Body& body, const ir::For& loop) {
    const ir::FieldId position = save(body, "position", ir::convert(Type::Int64, loop.start));
    const ir::ExprRef now = read(plan_, position);
    const ir::ExprRef stop = frozen(body, "stop", loop.stop), step = frozen(body, "step", loop.step);

    ir::Body round{assign(plan_, loop.counter, now)};
    for (const ir::StmtRef& stmt : lower(loop.body)) round.push_back(stmt);
    round.push_back(assign(plan_, position, make_binary(BinaryOp::Add, now, step)));

    const ir::ExprRef rising = make_binary(BinaryOp::Greater, step, ir::make_integer(0));
    const ir::ExprRef more =
        ir::make_select(rising, make_binary(BinaryOp::Less, now, stop), make_binary(BinaryOp::Greater, now, stop));
    body.push_back(ir::make_stmt(ir::While{more, std::move(round)}));
  }

  Plan& plan_;
  ir::Extent range_;
};

Plan declare_fields(const ir::Program& program, const ir::Extents& extents) {
  Plan plan{program, {}, {}, ir::least_levels(program)};
  plan.program.computations.clear();
  for (ir::FieldId id = 0; id < program.fields.size(); ++id) {
    ir::Field& field = plan.program.fields[id];
    // Only a scan's carries outlive a level. They lose the K axis again when it is lowered.
    if (field.role == ir::Role::ScanLocal) field.role = ir::Role::Temporary, field.axes = ir::kIJK;
    plan.placements.push_back({Storage::Global, extents.fields[id].value_or(ir::Extent{})});
  }
  return plan;
}

void lower_fill(Plan& plan, ir::FieldId id) {
  const ir::Axes axes = plan.program.fields[id].axes;
  if (!axes.i || !axes.j) throw std::logic_error("only a temporary with I and J axes can have an initial value");
  const ir::Interval levels = axes.k ? ir::Interval{} : ir::Interval{{false, 0}, {false, 1}};
  const ir::Extent range = plan.placements[id].box;
  Stage stage{levels, range, {}, StatementLowering(plan, range).fill(id)};
  plan.kernels.push_back({Schedule::Tiles, {{ir::Order::Parallel, {std::move(stage)}}}});
}

void lower_parallel(Plan& plan, const ir::Block& block, const std::vector<ir::Extent>& ranges) {
  for (std::size_t s = 0; s < block.body.size(); ++s) {
    const ir::StmtRef& stmt = block.body[s];
    StatementLowering lowering(plan, ranges[s]);
    if (const auto* reduce = std::get_if<ir::Reduce>(&stmt->node)) {
      lower_reduction(plan, *reduce, block.interval);
    } else if (const auto* scan = std::get_if<ir::Scan>(&stmt->node)) {
      plan.kernels.push_back({Schedule::Levels, {lowering.lower(*scan, block.interval)}});
    } else {
      Stage stage{block.interval, ranges[s], {}, lowering.lower({stmt})};
      plan.kernels.push_back({Schedule::Tiles, {{ir::Order::Parallel, {std::move(stage)}}}});
    }
  }
}

void lower_sequential(Plan& plan, const ir::Block& block, const std::vector<ir::Extent>& ranges, ir::Order order) {
  Sweep sweep{order, {}};
  for (std::size_t s = 0; s < block.body.size(); ++s) {
    sweep.stages.push_back({block.interval, ranges[s], {}, StatementLowering(plan, ranges[s]).lower({block.body[s]})});
  }
  if (!sweep.stages.empty()) plan.kernels.push_back({Schedule::Levels, {std::move(sweep)}});
}

}  // namespace

Plan lower(const ir::Program& program) {
  const ir::Extents extents = ir::compute_extents(program);
  Plan plan = declare_fields(program, extents);

  for (ir::FieldId id = 0; id < program.fields.size(); ++id) {
    if (program.fields[id].fill && extents.fields[id]) lower_fill(plan, id);
  }
  for (std::size_t c = 0; c < program.computations.size(); ++c) {
    const ir::Computation& computation = program.computations[c];
    for (std::size_t b = 0; b < computation.blocks.size(); ++b) {
      if (computation.order == ir::Order::Parallel) {
        lower_parallel(plan, computation.blocks[b], extents.statements[c][b]);
      } else {
        lower_sequential(plan, computation.blocks[b], extents.statements[c][b], computation.order);
      }
    }
  }
  return plan;
}

}  // namespace plumbline::codegen
