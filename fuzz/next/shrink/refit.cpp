// Gives an edited program the arrays that it now needs.
#include <algorithm>

#include "fuzz/next/shrink/edits.h"
#include "fuzz/next/specimen.h"
#include "fuzz/shrink/arrays.h"
#include "interp/mesh.h"
#include "interp/scalar.h"
#include "ir/walk.h"

namespace plumbline::fuzz::next {
namespace {

using Extents = std::map<ir::Dimension, interp::IntegerRange>;

/// All that any array has.
Extents extents_of_arrays(const Specimen& specimen) {
  Extents extents;
  for (ir::FieldId id = 0; id < specimen.call.arguments.size(); ++id) {
    const ir::Argument& argument = specimen.call.arguments[id];
    for (std::size_t n = 0; n < argument.starts.size(); ++n) {
      const interp::IntegerRange own{argument.starts[n], argument.starts[n] + argument.array.shape[n] - 1};
      interp::IntegerRange& all =
          extents.try_emplace(specimen.program.dimensions[specimen.program.fields[id].dimensions[n]], own)
              .first->second;
      all = hull(all, own);
    }
  }
  return extents;
}

/// Those of the first store that has each dimension.
Extents extents_of_stores(const Specimen& specimen) {
  const interp::Binding binding(specimen.program, specimen.call);
  Extents extents;
  for (const interp::Mesh::Stored& stored : interp::Mesh(binding).stores) {
    for (std::size_t n = 0; n < stored.box.size(); ++n)
      extents.try_emplace(specimen.program.dimensions[specimen.program.fields[stored.store->target].dimensions[n]],
                          stored.box[n]);
  }
  extents.merge(extents_of_arrays(specimen));
  return extents;
}

/// Whether the parameter of that name in `before`, if there was one, has the same dimensions.
bool has_kept_dimensions(const ir::Program& program, const ir::Field& field, const ir::Program& before) {
  const auto old = std::ranges::find(before.fields, field.name, &ir::Field::name);
  const auto is_same = [&](ir::DimensionId now, ir::DimensionId then) {
    return program.dimensions[now] == before.dimensions[then];
  };
  return old == before.fields.end() || !ir::is_parameter(old->role) ||
         std::ranges::equal(field.dimensions, old->dimensions, is_same);
}

Array converted(const Array& array, Type type) {
  Array result = Array::zeros(type, array.shape);
  refill(result, [&](std::int64_t at, double) {
    const interp::Scalar value = interp::element_of(array, at);
    return is_float(array.type) ? value.real : static_cast<double>(value.integer);
  });
  return result;
}

}  // namespace

Specimen refitted(const Manuscript& manuscript, const Specimen& before) {
  ir::Program program = front::parse_text(manuscript.text(), {manuscript.entry}).program;
  data::Npz inputs{manuscript.inputs};
  ir::Origins origins = manuscript.origins;
  const std::vector<bool> written = ir::written_fields(program);
  for (ir::FieldId id = 0; id < written.size() && ir::is_parameter(program.fields[id].role); ++id) {
    const ir::Field& field = program.fields[id];
    const auto given = inputs.arrays.find(field.name);
    if (given != inputs.arrays.end() && given->second.shape.size() == field.dimensions.size() &&
        has_kept_dimensions(program, field, before.program)) {
      if (given->second.type != field.type && !field.is_table) given->second = converted(given->second, field.type);
      continue;
    }
    Extents extents = written[id] ? extents_of_stores(before) : extents_of_arrays(before);
    std::vector<std::int64_t> shape, origin;
    for (const ir::DimensionId dimension : field.dimensions) {
      const auto [lo, hi] = extents[program.dimensions[dimension]];
      shape.push_back(hi - lo + 1), origin.push_back(-lo);
    }
    origins.by_field[field.name] = origin;
    refill(inputs.arrays[field.name] = Array::zeros(field.type, shape), [&](std::int64_t at, double) {
      return written[id]
                 ? 0.0
                 : static_cast<double>(field.type == Type::Bool ? (at + 1) % 2
                                                                : (at * 5 + static_cast<std::int64_t>(id)) % 7 - 2);
    });
  }
  return specimen_on(std::move(program), std::move(inputs), std::move(origins));
}

}  // namespace plumbline::fuzz::next
