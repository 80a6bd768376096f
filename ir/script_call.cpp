#include "ir/script_call.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "ir/grid.h"
#include "ir/script.h"
#include "ir/walk.h"

namespace plumbline::ir {
namespace {

/// So that every index of an array is an int32, with room for offsets.
constexpr std::int64_t kMostIndex = 1 << 29;

void check_array(const Program& program, const Field& field, const Argument& argument) {
  const Array& array = argument.array;
  if (array.type != field.type && !(field.is_table && array.type == Type::Int64)) {
    throw InputError(
        {field.pos,
         fmt::format("`{}` is {}, but its array is {}", field.name,
                     field.is_table ? "a table of int32 or int64" : "declared " + std::string(name_of(field.type)),
                     name_of(array.type)),
         fmt::format("convert it, as with `.astype(\"{}\")`", name_of(field.type)), "array-type"});
  }
  if (array.shape.size() != field.dimensions.size()) {
    throw InputError(
        {field.pos,
         fmt::format("{}`{}` needs an array of shape ({}), but has one of shape ({})",
                     field.is_table ? "the table " : "", field.name, spell_dimensions(program, field.dimensions),
                     fmt::join(array.shape, ", ")),
         field.dimensions.empty() ? "a scalar is a 0-d array" : "give it one axis for each dimension, in that order",
         field.is_table ? "bad-table" : "array-shape"});
  }
  for (std::size_t n = 0; n < array.shape.size(); ++n) {
    if (argument.starts.at(n) >= -kMostIndex && argument.starts[n] <= kMostIndex - array.shape[n]) continue;
    throw InputError({field.pos, fmt::format("`{}` has indices beyond {}, which is the limit", field.name, kMostIndex),
                      "use a smaller array or origin", "limit"});
  }
}

void check_slots(const Program& program, const Call& call, FieldId table, FieldId sparse) {
  const std::vector<DimensionId>& dimensions = program.fields[sparse].dimensions;
  const auto local = std::ranges::find(dimensions, program.fields[table].dimensions[1]);
  if (local == dimensions.end()) return;
  const std::vector<std::int64_t>&rows = call.arguments[table].array.shape, &own = call.arguments[sparse].array.shape;
  if (own[local - dimensions.begin()] == rows[1]) return;
  throw InputError(
      {program.fields[table].pos,
       fmt::format("the table `{}` has the shape ({}), and so {} slots, but `{}` has {}", program.fields[table].name,
                   fmt::join(rows, ", "), rows[1], program.fields[sparse].name, own[local - dimensions.begin()]),
       fmt::format("a table's shape is ({})", spell_dimensions(program, program.fields[table].dimensions)),
       "bad-table"});
}

std::vector<std::int64_t> starts_of(const Program& program, const Field& field, const Origins& origins) {
  const auto own = origins.by_field.find(field.name);
  if (own == origins.by_field.end()) return std::vector<std::int64_t>(field.dimensions.size());
  if (own->second.size() != field.dimensions.size()) {
    throw InputError(
        {field.pos, fmt::format("the origin of `{}` has {} entries", field.name, own->second.size()),
         fmt::format("give one for each of its dimensions ({})", spell_dimensions(program, field.dimensions)),
         "bad-origin"});
  }
  std::vector<std::int64_t> starts;
  for (const std::int64_t origin : own->second) starts.push_back(-std::max(origin, -INT64_MAX));
  return starts;
}

Index3 domain_of_outputs(const Program& program, const Call& call) {
  Index3 domain{1, 1, 1};
  const std::vector<bool> written = written_fields(program);
  for (FieldId id = 0; id < call.arguments.size(); ++id) {
    if (!written[id]) continue;
    const Grid grid = grid_of(program, call, id);
    domain = {std::max(domain.i, grid.count(Axis::Kind::Horizontal)), 1,
              std::max(domain.k, grid.count(Axis::Kind::Vertical))};
  }
  return domain;
}

}  // namespace

std::string spell_dimensions(const Program& program, const std::vector<DimensionId>& dimensions) {
  std::vector<std::string> names;
  for (const DimensionId id : dimensions) names.push_back(program.dimensions[id].name);
  return fmt::format("{}", fmt::join(names, ", "));
}

void check_script_call(const Program& program, const Call& call) {
  const std::vector<std::optional<Halo>> used = compute_halos(program);
  for (FieldId id = 0; id < used.size(); ++id) {
    if (used[id]) check_array(program, program.fields[id], call.arguments[id]);
  }
  for (FieldId table = 0; table < used.size(); ++table) {
    for (FieldId id = 0; used[table] && program.fields[table].is_table && id < used.size(); ++id) {
      if (used[id]) check_slots(program, call, table, id);
    }
  }
}

Call make_script_call(const Program& program, data::Npz inputs, const Origins& origins) {
  if (origins.all.value_or(Index3{}) != Index3{}) {
    throw InputError({program.pos, "in gt4py.next each field has an origin of its own",
                      "give it by name, as in `--origin theta=0,1` for a field whose levels start at -1",
                      "bad-origin"});
  }
  const std::vector<std::optional<Halo>> used = compute_halos(program);
  Call call{{}, std::vector<Argument>(used.size())};
  for (FieldId id = 0; id < used.size(); ++id) {
    const Field& field = program.fields[id];
    Argument& argument = call.arguments[id];
    argument.starts = starts_of(program, field, origins);
    // A backend computes what nothing needs too, and so wants the arrays that the oracle does without.
    if (used[id] || inputs.arrays.contains(field.name)) argument.array = take_array(field, inputs);
    if (!used[id] && (argument.array.bytes.empty() || argument.array.shape.size() != field.dimensions.size()))
      argument.array = Array::zeros(field.type, std::vector<std::int64_t>(field.dimensions.size(), 1));
  }
  check_script_call(program, call);
  call.domain = domain_of_outputs(program, call);
  return call;
}

Origins origins_of(const Program& program, const Call& call) {
  Origins origins;
  for (FieldId id = 0; id < call.arguments.size(); ++id) {
    std::vector<std::int64_t> origin = call.arguments[id].starts;
    for (std::int64_t& entry : origin) entry = -entry;
    if (std::ranges::count(origin, 0) != std::ssize(origin)) origins.by_field[program.fields[id].name] = origin;
  }
  return origins;
}

}  // namespace plumbline::ir
