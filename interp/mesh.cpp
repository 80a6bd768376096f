#include "interp/mesh.h"

#include <fmt/format.h>

#include "ir/walk.h"

namespace plumbline::interp {
namespace {

Layout layout_of(const ir::Argument& argument) {
  std::vector<IntegerRange> bounds;
  for (const std::int64_t start : argument.starts) bounds.push_back({start, start});
  return interp::layout_of(argument.array, bounds);
}

std::vector<IntegerRange> reach_of_fields(const Binding& binding) {
  std::vector<std::optional<IntegerRange>> hulls(binding.program.dimensions.size());
  for (ir::FieldId id = 0; id < binding.call.arguments.size(); ++id) {
    const ir::Field& field = binding.program.fields[id];
    const ir::Argument& argument = binding.call.arguments[id];
    for (std::size_t n = 0; n < field.dimensions.size(); ++n) {
      const IntegerRange own{argument.starts[n], argument.starts[n] + argument.array.shape[n] - 1};
      hulls[field.dimensions[n]] = hull(own, hulls[field.dimensions[n]].value_or(own));
    }
  }
  std::vector<IntegerRange> reach;
  for (const std::optional<IntegerRange>& each : hulls) reach.push_back(each.value_or(IntegerRange{0, INT32_MAX}));
  return reach;
}

void add_definitions(const ir::Stmt& stmt, std::vector<Mesh::Definition>& definitions) {
  if (const auto* assign = std::get_if<ir::Assign>(&stmt.node))
    definitions[assign->target.field] = {&stmt, assign->value.get()};
  const auto* scan = std::get_if<ir::Scan>(&stmt.node);
  if (!scan) return;
  for (const ir::Scan::Argument& argument : scan->arguments)
    definitions[argument.local] = {&stmt, argument.value.get()};
  for (const ir::Scan::Member& member : scan->members) definitions[member.carry] = definitions[member.target] = {&stmt};
}

void require_within_array(const Mesh& mesh, const Mesh::Stored& stored) {
  const ir::Field& field = mesh.binding.program.fields[stored.store->target];
  for (std::size_t n = 0; n < stored.box.size(); ++n) {
    const Layout::Dimension& own = mesh.layouts[stored.store->target + 1].dimensions[n];
    const auto [lo, hi] = stored.box[n];
    if (own.holds(lo) && own.holds(hi)) continue;
    throw NoMeaning({stored.stmt->pos,
                     fmt::format("the domain is {0}: ({1}, {2}), but `{3}` has only {0}: ({4}, {5})",
                                 mesh.binding.program.dimensions[field.dimensions[n]].name, lo, hi + 1, field.name,
                                 own.lower, own.lower + own.extent),
                     "pass a larger field, or a smaller domain", "domain-beyond-output"});
  }
}

void add_store(const ir::Stmt& stmt, const Settle& settle, Mesh& mesh) {
  const auto* action = std::get_if<ir::Action>(&stmt.node);
  if (!action) return;
  Mesh::Stored stored{&stmt, &std::get<ir::Store>(action->node)};
  for (const ir::Store::Extent& extent : stored.store->box) {
    const std::int64_t start = settle(*extent.start), stop = settle(*extent.stop);
    if (start >= stop) return;
    stored.box.push_back({start, stop - 1});
  }
  require_within_array(mesh, stored);
  mesh.stores.push_back(std::move(stored));
}

}  // namespace

Mesh::Mesh(const Binding& binding)
    : binding(binding), definitions(binding.program.fields.size()), layouts(1), reach(reach_of_fields(binding)) {
  for (const ir::Argument& argument : binding.call.arguments) layouts.push_back(layout_of(argument));
  ir::for_each_stmt(binding.program, [&](const ir::Stmt& stmt) { add_definitions(stmt, definitions); });
  const Settle settle = settler_for(*this);
  for (const ir::Block& statement : binding.program.computations.front().blocks) {
    for (const ir::StmtRef& stmt : statement.body) add_store(*stmt, settle, *this);
    find_scan_levels(statement.body, settle, *this);
  }
}

std::optional<std::int64_t> Mesh::index_in(ir::FieldId parameter, const Point& point) const {
  const std::vector<ir::DimensionId>& dimensions = binding.program.fields[parameter].dimensions;
  std::int64_t index = 0;
  for (std::size_t n = 0; n < dimensions.size(); ++n) {
    const Layout::Dimension& own = layouts[parameter + 1].dimensions[n];
    if (!own.holds(point[dimensions[n]])) return std::nullopt;
    index += (point[dimensions[n]] - own.lower) * own.stride;
  }
  return index;
}

void Mesh::for_each_point(const Stored& stored, std::int64_t column, Point& point,
                          const std::function<void()>& visit) const {
  const ir::FieldId target = stored.store->target;
  const std::vector<ir::DimensionId>& dimensions = binding.program.fields[target].dimensions;
  const Layout& layout = layouts[target + 1];
  const std::int64_t first = binding.index_of({target, {column}});
  if (first >= layout.size) return;
  const std::function<void(std::size_t)> sweep = [&](std::size_t n) {
    if (n == dimensions.size()) return visit();
    auto [lo, hi] = stored.box[n];
    if (binding.program.dimensions[dimensions[n]].kind == ir::Dimension::Kind::Horizontal) {
      const auto [lower, extent, stride] = layout.dimensions[n];
      lo = std::max(lo, lower + first / stride % extent), hi = std::min(hi, lower + first / stride % extent);
    }
    for (std::int64_t at = lo; at <= hi; ++at) point[dimensions[n]] = at, sweep(n + 1);
  };
  sweep(0);
}

bool Mesh::is_stored_again(const Stored& stored, const Point& point) const {
  return std::any_of(&stored + 1, stores.data() + stores.size(), [&](const Stored& later) {
    const auto holds = [&](IntegerRange range, ir::DimensionId on) {
      return point[on] >= range.lo && point[on] <= range.hi;
    };
    return later.store->target == stored.store->target &&
           std::ranges::equal(later.box, binding.program.fields[later.store->target].dimensions, holds);
  });
}

}  // namespace plumbline::interp
