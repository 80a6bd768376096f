#include "verify/inputs/routine/supply.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "interp/scalar.h"
#include "ir/routine.h"
#include "verify/inputs.h"
#include "verify/inputs/recipe.h"

namespace plumbline::verify {
namespace {

using Dimensions = std::vector<interp::DeclaredDimension>;

bool has_declared_shape(const std::vector<std::int64_t>& shape, const Dimensions& dimensions) {
  return std::ranges::equal(shape, dimensions, [](std::int64_t length, const auto& declared) {
    return declared.extent.value_or(length) == length;
  });
}

void require_declared_shape(const ir::Program& program, const ir::Field& field, const Array& array,
                            const Dimensions& dimensions) {
  if (has_declared_shape(array.shape, dimensions)) return;
  std::vector<std::string> lengths;
  for (const interp::DeclaredDimension& dimension : dimensions)
    lengths.push_back(dimension.extent ? std::to_string(*dimension.extent) : ":");
  const bool is_reversed = has_declared_shape({array.shape.rbegin(), array.shape.rend()}, dimensions);
  throw InputError({field.pos,
                    fmt::format("`{}{}` needs an array of shape ({}), but has one of shape ({})", field.name,
                                program.routine->declarations.at(field.name), fmt::join(lengths, ", "),
                                fmt::join(array.shape, ", ")),
                    is_reversed
                        ? "it is transposed: `a[i, j]` in an .npz file is `a(i, j)`, which `ncdump` shows as `a(j, i)`"
                        : "give the whole array, with the sizes that the other inputs say",
                    "array-shape"});
}

}  // namespace

ir::Call supply_routine(ir::Program& program, const Supply& supply) {
  const std::vector<std::optional<ir::Halo>> used = ir::compute_halos(program);
  ir::Call call{{1, 1, 1}, std::vector<ir::Argument>(used.size())};
  for (ir::FieldId id = 0; id < used.size(); ++id) {
    ir::Field& field = program.fields[id];
    std::ranges::fill(field.data_dims, 1);
    const auto initial = program.routine->initial_values.find(field.name);
    if (!used[id] && initial != program.routine->initial_values.end()) call.arguments[id].array = initial->second;
    if (!used[id]) continue;
    call.arguments[id].array = field.data_dims.empty() ? supply(field, {}) : Array::zeros(field.type, field.data_dims);
    if (field.data_dims.empty()) require_declared_shape(program, field, call.arguments[id].array, {});
  }
  interp::declare_arrays(program, call, [&](ir::FieldId id, const Dimensions& dimensions) {
    ir::Field& field = program.fields[id];
    const Array& array = call.arguments[id].array = supply(field, dimensions);
    require_declared_shape(program, field, array, dimensions);
    field.data_dims = array.shape;
    std::ranges::transform(dimensions, field.lower_bounds.begin(), &interp::DeclaredDimension::lower);
  });
  return call;
}

ir::Call bind_routine(ir::Program& program, data::Npz inputs, const Arrays& fills) {
  const ir::Call call = supply_routine(program, [&](const ir::Field& field, const Dimensions& dimensions) {
    std::vector<std::int64_t> shape;
    for (const interp::DeclaredDimension& dimension : dimensions) {
      if (dimension.extent) shape.push_back(*dimension.extent);
    }
    if (fills.contains(field.name) && shape.size() == dimensions.size()) {
      Array array = Array::zeros(field.type, shape);
      const interp::Scalar value = interp::element_of(fills.at(field.name), 0);
      for (std::int64_t index = 0; index < array.size(); ++index) interp::set_element(array, index, value);
      return array;
    }
    if (inputs.find(field.name)) return ir::take_array(field, inputs);
    if (program.routine->initial_values.contains(field.name)) return program.routine->initial_values.at(field.name);
    return field.starts_undefined && shape.size() == dimensions.size() ? random_array(field, shape, {0, 0}, 0)
                                                                       : ir::take_array(field, inputs);
  });
  ir::check_call(program, call);
  return call;
}

}  // namespace plumbline::verify
