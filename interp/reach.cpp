#include "interp/reach.h"

#include "interp/schedules/plan.h"
#include "ir/walk.h"

namespace plumbline::interp {
namespace {

/// A block of a parameter's elements.
struct Reach {
  Box columns;
  IntegerRange levels, components;
};

/// All that a write may touch, whatever the values.
Reach reach_of(const Plan& plan, const Stage& stage, const ir::Use& write) {
  const ir::Access& access = write.access;
  const ir::Field& field = plan.program.fields[access.field];
  const Shape& shape = plan.shapes[access.field];
  Reach reach{intersection(plan.domain, columns_of(write.regions, plan.call.domain)), shape.levels, {0, 0}};
  if (field.axes.k && !access.level) {
    reach.levels = {std::max(shape.levels.lo, stage.levels.begin + access.offset.k),
                    std::min(shape.levels.hi, stage.levels.end - 1 + access.offset.k)};
  }
  for (std::size_t n = 0; n < field.data_dims.size(); ++n) {
    const auto* literal = std::get_if<ir::Literal>(&access.indices[n]->node);
    const std::int64_t length = field.data_dims[n], index = literal ? std::get<std::int64_t>(literal->value) : 0;
    reach.components = {reach.components.lo * length + index,
                        reach.components.hi * length + (literal ? index : length - 1)};
  }
  return reach;
}

void mark(const Reach& reach, const Shape& shape, std::vector<bool>& elements) {
  const std::int64_t components = reach.components.hi - reach.components.lo + 1;
  for_each_column(reach.columns, [&](std::int64_t i, std::int64_t j) {
    for (std::int64_t k = reach.levels.lo; k <= reach.levels.hi; ++k) {
      std::fill_n(elements.begin() + shape.index_of({i, j, k}) + reach.components.lo, components, true);
    }
  });
}

void mark_stores(const Mesh& mesh, ir::FieldId id, std::vector<bool>& elements) {
  Point point(mesh.binding.program.dimensions.size());
  for (const Mesh::Stored& stored : mesh.stores) {
    for (std::int64_t column = 0; stored.store->target == id && column < mesh.binding.domain.i_end; ++column)
      mesh.for_each_point(stored, column, point, [&] { elements[*mesh.index_in(id, point)] = true; });
  }
}

}  // namespace

Columns column_holding(const ir::Program& program, const ir::Call& call, ir::Element element) {
  Columns columns(ir::grid_of(call).count(ir::Axis::Kind::Horizontal));
  columns[ir::grid_of(program, call, element.field).column_of(element.index).value()] = true;
  return columns;
}

std::vector<bool> writable_elements(const ir::Program& program, const ir::Call& call, ir::FieldId id) {
  const Plan plan(program, call);
  std::vector<bool> writable(call.arguments[id].array.size());
  if (plan.mesh) mark_stores(*plan.mesh, id, writable);
  for (const Stage& stage : plan.stages) {
    for (std::size_t step = stage.first_step; step < stage.end_step; ++step) {
      for (const ir::Use& use : ir::uses_of(*plan.steps[step].stmt)) {
        if (use.writes && use.access.field == id) mark(reach_of(plan, stage, use), plan.shapes[id], writable);
      }
    }
  }
  return writable;
}

bool may_lack_meaning(const ir::Program& program) {
  bool doubt = program.script != nullptr;
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    // A branch may leave a temporary unwritten, and a loop may not end.
    ir::for_each_body(stmt, [&](const ir::Body&) { doubt = true; });
    if (const auto* reduce = std::get_if<ir::Reduce>(&stmt.node)) {
      for (const ir::FieldId target : reduce->targets) doubt |= is_integer(program.fields[target].type);
    }
    ir::for_each_operand(stmt, [&](const ir::ExprRef& operand) {
      ir::for_each_expr(operand, [&](const ir::Expr& expr) {
        const bool is_whole = is_integer(expr.type) && !std::holds_alternative<ir::Literal>(expr.node);
        doubt |= is_whole || std::holds_alternative<ir::Select>(expr.node);
      });
    });
  });
  return doubt;
}

bool needs_all_columns(const ir::Program& program) {
  bool found = false;
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    const auto* reduce = std::get_if<ir::Reduce>(&stmt.node);
    found |= reduce && (reduce->over.i || reduce->over.j);
  });
  return found;
}

std::int64_t work_in_a_column(const ir::Program& program, const ir::Call& call) {
  if (program.script) return std::ssize(program.fields) * call.domain.k;
  return std::ssize(Plan(program, call).steps) * call.domain.k;
}

}  // namespace plumbline::interp
