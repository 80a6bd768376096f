#include <algorithm>
#include <limits>

#include "verify/inputs.h"

namespace plumbline::verify {
namespace {

using ir::Index3;

/// The least `shape - origin - halo` of the fields on each axis. Arrays that do not fit are left to `make_call`.
Index3 largest_domain(const ir::Program& program, const data::Npz& inputs, const ir::Origins& origins) {
  constexpr std::int64_t kNone = std::numeric_limits<std::int64_t>::max();
  Index3 domain{kNone, kNone, kNone};
  const std::vector<std::optional<ir::Halo>> halos = ir::compute_halos(program);
  for (ir::FieldId id = 0; id < halos.size(); ++id) {
    const ir::Field& field = program.fields[id];
    const Array* array = halos[id] ? inputs.find(field.name) : nullptr;
    if (!array || array->shape.size() != ir::shape_of(field, {}).size()) continue;
    const Index3 size = ir::from_axes(field.axes, array->shape), origin = ir::origin_of(field, origins);
    const auto fit = [&](bool present, std::int64_t Index3::*axis) {
      const std::int64_t start = std::clamp<std::int64_t>(origin.*axis, INT32_MIN, INT32_MAX);
      if (present) domain.*axis = std::min(domain.*axis, size.*axis - start - halos[id]->after.*axis);
    };
    fit(field.axes.i, &Index3::i), fit(field.axes.j, &Index3::j), fit(field.axes.k, &Index3::k);
  }
  // Where nothing fits, the least domain lets `make_call` name the array that is too small.
  const auto at_least = [](std::int64_t least, std::int64_t fits) {
    return fits == kNone ? least : std::max(least, fits);
  };
  return {at_least(1, domain.i), at_least(1, domain.j), at_least(ir::least_levels(program), domain.k)};
}

}  // namespace

ir::Call infer_call(const ir::Program& program, data::Npz inputs, const CallRequest& request) {
  const ir::Origins origins = request.origins.value_or(ir::Origins{});
  const Index3 domain = request.domain ? *request.domain : largest_domain(program, inputs, origins);
  return ir::make_call(program, std::move(inputs), origins, domain);
}

}  // namespace plumbline::verify
