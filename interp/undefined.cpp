#include "interp/undefined.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "interp/scalar.h"

namespace plumbline::interp {
namespace {

/// The element of a parameter that poison names.
class Culprit {
 public:
  Culprit(const Mesh& mesh, ir::FieldId id, const Poison& poison)
      : mesh_(mesh),
        id_(id),
        grid_(ir::grid_of(mesh.binding.program, mesh.binding.call, id)),
        position_{poison.i, poison.j, poison.k, poison.l} {
    position_.resize(grid_.axes.size());
  }

  [[nodiscard]] const std::string& name() const { return mesh_.binding.program.fields[id_].name; }
  [[nodiscard]] std::string element() const { return ir::spell({name(), grid_.axes, position_}); }
  [[nodiscard]] std::int64_t row() const { return position_.front(); }

  /// Nothing if it lies outside the array.
  [[nodiscard]] std::optional<std::int64_t> entry() const {
    const std::optional<std::int64_t> index = grid_.index_of(position_);
    return index ? std::optional(element_of(mesh_.binding.call.arguments[id_].array, *index).integer) : std::nullopt;
  }

  [[nodiscard]] std::string domain() const {
    std::vector<std::string> ranges;
    for (const ir::Axis& axis : grid_.axes)
      ranges.push_back(fmt::format("{}: ({}, {})", axis.name, *axis.start, *axis.start + axis.length));
    return fmt::format("{{{}}}", fmt::join(ranges, ", "));
  }

 private:
  const Mesh& mesh_;
  ir::FieldId id_;
  ir::Grid grid_;
  ir::Position position_;
};

Fault missing_entry(const Culprit& table) {
  return {fmt::format("`{}` is needed, but the table has the domain {}", table.element(), table.domain()),
          "give the table a row for each point, and a column for each slot", "bad-table"};
}

Fault fault_of_hop(const Mesh& mesh, const ir::Hop& hop, const Culprit& table) {
  const std::optional<std::int64_t> entry = table.entry();
  if (!entry) return missing_entry(table);
  if (entry == ir::kSkipped) {
    return {fmt::format("`{}` is a skipped slot, which has no value outside a reduction", table.element()),
            "keep the domain to points that have this neighbour, or choose another value there with `where`",
            "skipped-slot"};
  }
  const IntegerRange valid = mesh.reach[hop.dimension];
  return {fmt::format("the table holds `{}` = {}, but the fields have only {}: ({}, {})", table.element(), *entry,
                      mesh.binding.program.dimensions[hop.dimension].name, valid.lo, valid.hi + 1),
          "a table counts from 0, and has -1 where there is no neighbour", "bad-table"};
}

Fault fault_of(const Mesh& mesh, const Poison& poison) {
  const ir::Expr& expr = *poison.read;
  if (const auto* hop = ir::pointwise_as<ir::Hop>(expr)) return fault_of_hop(mesh, *hop, {mesh, hop->table, poison});
  if (const auto* over = ir::pointwise_as<ir::OverNeighbours>(expr)) {
    const Culprit table(mesh, over->table, poison);
    if (!table.entry()) return missing_entry(table);
    return {fmt::format("row {} of `{}` has no neighbours, so they have no least and no greatest value", table.row(),
                        table.name()),
            "keep the domain to points that have neighbours, or choose another value there with `where`",
            "no-neighbours"};
  }
  if (const auto* overwritten = ir::pointwise_as<ir::Overwritten>(expr)) {
    return {fmt::format("`{}` is read for another point, while the same statement overwrites it",
                        Culprit(mesh, overwritten->field, poison).element()),
            "store the result in another field", "overlap"};
  }
  const Culprit field(mesh, *ir::field_read_by(expr), poison);
  return {fmt::format("`{}` is needed, but `{}` has the domain {}", field.element(), field.name(), field.domain()),
          "pass a larger field, narrow the domain, or choose another value there with `concat_where`",
          "undefined-point"};
}

}  // namespace

void stop_undefined_point(const Mesh& mesh, const Poison& poison) {
  stop_at(fault_of(mesh, poison), {poison.read->pos, std::nullopt, ir::Language::Next});
}

void stop_in_store(const NoMeaning& stop, const Binding& binding, const Place& place, const SourcePos& store) {
  Diagnostic noted = stop.diagnostic();
  const ir::Location element = ir::locate(binding.program, binding.call, {place.field, binding.index_of(place)});
  noted.notes.push_back({store, fmt::format("it is for `{}`, which is stored here", ir::spell(element))});
  throw NoMeaning(std::move(noted));
}

}  // namespace plumbline::interp
