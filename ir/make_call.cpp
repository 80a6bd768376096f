#include "ir/make_call.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "ir/script_call.h"
#include "ir/spelling.h"
#include "support/files.h"

namespace plumbline::ir {
namespace {

/// It holds every value of every `Type`.
using Wide = long double;
static_assert(std::numeric_limits<Wide>::digits >= 64);

template <class T>
bool holds_exactly(Wide value) {
  if (!std::isfinite(value)) return std::is_floating_point_v<T>;
  return value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max() &&
         static_cast<Wide>(static_cast<T>(value)) == value;
}

Array convert_scalar(const Field& field, const Array& given, const std::string& path) {
  const Wide value = with_native_type(given.type, [&](auto zero) -> Wide { return given.as<decltype(zero)>()[0]; });
  return with_native_type(field.type, [&]<class T>(T) {
    if (!holds_exactly<T>(value)) {
      const auto shown = static_cast<double>(value);
      throw file_error(path,
                       fmt::format("`{}` is declared {}, which cannot hold its {} value {}", field.name,
                                   name_of(field.type), name_of(given.type), shown),
                       fmt::format("save it as `np.array({}, dtype=\"{}\")`", shown, name_of(field.type)),
                       "array-type");
    }
    Array converted = Array::zeros(field.type, {});
    converted.as<T>()[0] = static_cast<T>(value);
    return converted;
  });
}

InputError missing_array(const Field& field, const data::Npz& inputs) {
  constexpr std::size_t kMostNames = 20;
  std::set<std::string> all;
  for (const auto& [name, array] : inputs.arrays) all.insert(name);
  for (const auto& [name, why] : inputs.unusable) all.insert(name);
  std::vector<std::string> names(all.begin(), all.end());
  if (names.size() > kMostNames) names.resize(kMostNames), names.emplace_back("...");
  return InputError(
      {whole_file(inputs.path),
       fmt::format("there is no array `{}`; it holds {}", field.name,
                   names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))),
       fmt::format("save each parameter under its name, as in `np.savez(path, {}, ...)`, or say "
                   "which it is with `--variable {}=NAME`",
                   fmt::format(fmt::runtime(field.name.find_first_of("%:.") == std::string::npos ? "{0}={0}"
                                                                                                 : "**{{\"{0}\": x}}"),
                               field.name),
                   field.name),
       "missing-array",
       {{field.pos, "the parameter is declared here"}}});
}

/// A misspelt name would silently move a field to the wrong origin.
void check_origin_names(const Program& program, const Origins& origins, const data::Npz& inputs) {
  for (const auto& entry : origins.by_field) {
    const std::string& name = entry.first;
    const auto has_name = [&](const Field& field) { return is_parameter(field.role) && field.name == name; };
    if (std::any_of(program.fields.begin(), program.fields.end(), has_name) || inputs.arrays.contains(name)) continue;
    throw InputError({program.pos,
                      fmt::format("an origin is given for `{}`, which is no parameter of `{}`", name, program.name),
                      "correct the name", "bad-origin"});
  }
}

}  // namespace

Index3 origin_of(const Field& field, const Origins& origins) {
  const auto own = origins.by_field.find(field.name);
  if (own == origins.by_field.end()) return origins.all.value_or(Index3{});
  const std::vector<std::int64_t>& entries = own->second;
  if (entries.size() == 3) return from_axes(kIJK, entries);
  if (entries.size() == on_axes(field.axes, {}).size()) return from_axes(field.axes, entries);
  throw InputError({field.pos, fmt::format("the origin of `{}` has {} entries", field.name, entries.size()),
                    fmt::format("give it three, or one for each of its axes ({})", spelling_of(field.axes)),
                    "bad-origin"});
}

data::Parameter parameter_of(const Field& field) {
  return {field.name, field.type, spelling_of(field.axes), field.data_dims, !field.lower_bounds.empty()};
}

data::Parameters parameters_of(const Program& program) {
  data::Parameters parameters;
  for (const Field& field : program.fields) {
    if (!is_parameter(field.role)) continue;
    parameters.push_back(parameter_of(field));
    parameters.back().is_fortran = program.routine != nullptr;
    for (const DimensionId id : field.dimensions) parameters.back().dimensions.push_back(program.dimensions[id].name);
  }
  return parameters;
}

Array take_array(const Field& field, data::Npz& inputs) {
  if (!inputs.find(field.name)) throw missing_array(field, inputs);
  Array& given = inputs.arrays.at(field.name);
  const bool converts =
      shape_of(field, {}).empty() && field.dimensions.empty() && given.shape.empty() && given.type != field.type;
  return converts ? convert_scalar(field, given, inputs.path) : std::move(given);
}

Call make_call(const Program& program, data::Npz inputs, const Origins& origins, Index3 domain) {
  check_origin_names(program, origins, inputs);
  if (program.script) return make_script_call(program, std::move(inputs), origins);
  const std::vector<std::optional<Halo>> halos = compute_halos(program);
  Call call{domain, std::vector<Argument>(halos.size())};
  for (FieldId id = 0; id < halos.size(); ++id) {
    if (!halos[id]) continue;
    const Field& field = program.fields[id];
    call.arguments[id] = {take_array(field, inputs), origin_of(field, origins)};
  }
  check_call(program, call);
  return call;
}

}  // namespace plumbline::ir
