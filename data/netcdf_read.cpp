#include <fmt/format.h>

#include <algorithm>

#include "data/classic_size.h"
#include "data/netcdf.h"
#include "data/netcdf_conventions.h"
#include "data/stored_names.h"
#include "data/views.h"

namespace plumbline::data {
namespace {

using Name = char[NC_MAX_NAME + 1];

struct Variable {
  int id = 0;
  std::string name;
  nc_type type = NC_NAT;
  std::vector<Dimension> dimensions;
};

Dimension dimension_of(const Dataset& file, int id) {
  Name name;
  std::size_t length = 0;
  file.check(PLUMBLINE_NETCDF(nc_inq_dim)(file.id(), id, name, &length));
  return {name, static_cast<std::int64_t>(std::min<std::size_t>(length, INT64_MAX))};
}

Variable variable_of(const Dataset& file, int id) {
  Variable variable{id};
  Name name;
  int rank = 0;
  file.check(PLUMBLINE_NETCDF(nc_inq_var)(file.id(), id, name, &variable.type, &rank, nullptr, nullptr));
  std::vector<int> dimensions(rank);
  file.check(PLUMBLINE_NETCDF(nc_inq_vardimid)(file.id(), id, dimensions.data()));
  variable.name = name;
  for (const int dimension : dimensions) variable.dimensions.push_back(dimension_of(file, dimension));
  return variable;
}

std::vector<Variable> variables_of(const Dataset& file) {
  int count = 0;
  file.check(PLUMBLINE_NETCDF(nc_inq_nvars)(file.id(), &count));
  std::vector<Variable> variables;
  for (int id = 0; id < count; ++id) variables.push_back(variable_of(file, id));
  return variables;
}

double count_of(const std::vector<Dimension>& dimensions) {
  double count = 1;
  for (const Dimension& dimension : dimensions) count *= static_cast<double>(dimension.length);
  return count;
}

Dataset open_whole(const std::filesystem::path& path) {
  require_file(path);
  require_whole_if_classic(path);
  return Dataset::open(path);
}

/// The indices that `layout` selects, as they are stored.
struct Slab {
  std::vector<std::size_t> start, count;
  std::vector<Dimension> kept;
};

Slab slab_of(const Variable& variable, const DataLayout& layout) {
  Slab slab;
  for (const Dimension& dimension : variable.dimensions) {
    const auto selected = layout.selected.find(dimension.name);
    const bool whole = selected == layout.selected.end();
    if (!whole && selected->second >= dimension.length) {
      throw Unusable(fmt::format("has no {} {}: there are {}, counted from 0", dimension.name, selected->second,
                                 dimension.length));
    }
    slab.start.push_back(whole ? 0 : selected->second);
    slab.count.push_back(whole ? dimension.length : 1);
    if (whole) slab.kept.push_back(dimension);
  }
  return slab;
}

void read_variable(const Dataset& file, const Variable& variable, const Parameter& parameter, const DataLayout& layout,
                   Digits digits, double& bytes_left, DataFile& data) {
  const Slab slab = slab_of(variable, layout);
  const std::vector<std::size_t> order = match_axes(parameter, slab.kept, layout);
  const Conventions conventions(file, variable.id, variable.type);
  conventions.require_unpacked(parameter.type);
  if (digits == Digits::All) conventions.require_unrounded();
  const double bytes =
      count_of(slab.kept) * static_cast<double>(std::max(size_of(conventions.value_type()), size_of(parameter.type)));
  if (bytes > std::min<double>(kMaxArrayBytes, bytes_left))
    throw Unusable("is past the limit of 4 GiB, or 16 GiB a file");
  bytes_left -= bytes;

  std::vector<std::int64_t> shape;
  for (const Dimension& dimension : slab.kept) shape.push_back(dimension.length);
  Array stored = Array::zeros(conventions.stored_type(), shape);
  file.check(
      PLUMBLINE_NETCDF(nc_get_vara)(file.id(), variable.id, slab.start.data(), slab.count.data(), stored.bytes.data()));
  stored = transposed(stored, order);
  std::optional<Mask> mask = conventions.mask_of(stored);
  const Array* flags = mask ? &mask->flags : nullptr;
  data.values.arrays.emplace(parameter.name,
                             converted(conventions.values_of(std::move(stored), flags), parameter.type, flags));
  if (mask) data.masks[parameter.name] = std::move(*mask);
}

}  // namespace

std::set<std::string> netcdf_dimensions(const std::filesystem::path& path) {
  std::set<std::string> names;
  for (const Variable& variable : variables_of(open_whole(path))) {
    for (const Dimension& dimension : variable.dimensions) names.insert(dimension.name);
  }
  return names;
}

DataFile read_netcdf(const std::filesystem::path& path, const Parameters& parameters, const DataLayout& layout,
                     Digits digits, Moment moment) {
  const Dataset file = open_whole(path);
  const std::vector<Variable> variables = variables_of(file);
  std::vector<std::string> names;
  for (const Variable& variable : variables) names.push_back(variable.name);
  const std::string ending = moment == Moment::After ? ending_of_results(parameters, layout, names) : "";
  std::map<std::string, std::string> stored;
  for (const Parameter& parameter : parameters) {
    // Python tells letter case apart.
    stored[parameter.name] =
        parameter.is_fortran ? find_stored(parameter, layout, names, ending) : stored_name(parameter, layout) + ending;
  }
  DataFile data{{.path = path.string()}};
  double bytes_left = kMaxNpzBytes;
  for (const Variable& variable : variables) {
    bool is_taken = false;
    for (const Parameter& parameter : parameters) {
      if (stored[parameter.name] != variable.name) continue;
      is_taken = true;
      try {
        read_variable(file, variable, parameter, layout, digits, bytes_left, data);
      } catch (const Unusable& reason) {
        data.values.unusable[parameter.name] = reason.what();
      }
    }
    if (!is_taken && !stored.contains(variable.name)) data.values.unusable[variable.name] = "is no parameter";
  }
  return data;
}

}  // namespace plumbline::data
