#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "data/netcdf.h"
#include "data/netcdf_library.h"
#include "data/views.h"

namespace plumbline::data {
namespace {

constexpr nc_type kTypes[] = {NC_BYTE, NC_BYTE, NC_SHORT, NC_INT, NC_INT64, NC_FLOAT, NC_DOUBLE};

/// A dimension has one length, so an axis that comes in a second gets a second name: `i`, then `i_19`.
int define_dimension(const Dataset& file, const std::string& name, std::int64_t length) {
  int id = 0;
  std::size_t known = 0;
  if (PLUMBLINE_NETCDF(nc_inq_dimid)(file.id(), name.c_str(), &id) != NC_NOERR) {
    file.check(PLUMBLINE_NETCDF(nc_def_dim)(file.id(), name.c_str(), length, &id));
  }
  file.check(PLUMBLINE_NETCDF(nc_inq_dimlen)(file.id(), id, &known));
  return static_cast<std::int64_t>(known) == length
             ? id
             : define_dimension(file, fmt::format("{}_{}", name, length), length);
}

/// A variable with the name of a dimension would be taken for its coordinates.
std::string dimension_name(const Parameter& parameter, std::size_t axis, const Array& array, const Arrays& arrays) {
  const std::string axes = parameter.axes;
  const std::string name = axis < parameter.dimensions.size() ? parameter.dimensions[axis]
                           : axis < axes.size() ? std::string(1, static_cast<char>(axes[axis] - 'A' + 'a'))
                                                : fmt::format("data_{}", axis - axes.size());
  return arrays.contains(name) ? fmt::format("{}_{}", name, array.shape[axis]) : name;
}

void write_variable(const Dataset& file, const Parameter& parameter, const std::string& name, const Arrays& arrays) {
  const Array& array = arrays.at(parameter.name);
  std::vector<int> dimensions;
  for (std::size_t axis = 0; axis < array.shape.size(); ++axis) {
    dimensions.push_back(define_dimension(file, dimension_name(parameter, axis, array, arrays), array.shape[axis]));
  }
  std::vector<std::size_t> reversed(array.shape.size());
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  const Array in_fortran_order = parameter.is_fortran ? transposed(array, reversed) : Array{};
  if (parameter.is_fortran) std::ranges::reverse(dimensions);
  int id = 0;
  file.check(PLUMBLINE_NETCDF(nc_def_var)(file.id(), name.c_str(), kTypes[static_cast<std::size_t>(array.type)],
                                          static_cast<int>(dimensions.size()), dimensions.data(), &id));
  // Otherwise an integer that happens to be the default fill value would read back as missing.
  file.check(PLUMBLINE_NETCDF(nc_def_var_fill)(file.id(), id, NC_NOFILL, nullptr));
  // This is how xarray marks them.
  if (array.type == Type::Bool) file.check(PLUMBLINE_NETCDF(nc_put_att_text)(file.id(), id, "dtype", 4, "bool"));
  file.check(
      PLUMBLINE_NETCDF(nc_put_var)(file.id(), id, (parameter.is_fortran ? in_fortran_order : array).bytes.data()));
}

}  // namespace

void write_netcdf(const std::filesystem::path& path, const Parameters& parameters, const Arrays& arrays,
                  const DataLayout& layout) {
  publish(path, [&](const std::filesystem::path& draft) {
    Dataset file = Dataset::create(draft, path);
    for (const Parameter& parameter : parameters) {
      if (arrays.contains(parameter.name)) write_variable(file, parameter, stored_name(parameter, layout), arrays);
    }
    file.close();
  });
}

}  // namespace plumbline::data
