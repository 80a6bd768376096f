#include <fmt/core.h>

#include <algorithm>

#include "ir/data/netcdf.h"
#include "ir/data/netcdf_library.h"

namespace plumbline::ir::data {
namespace {

using Name = char[NC_MAX_NAME + 1];

struct Variable {
  int id = 0;
  std::string name;
  nc_type type = NC_NAT;
  std::vector<Dimension> dimensions;
  int attributes = 0;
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
  file.check(PLUMBLINE_NETCDF(nc_inq_var)(file.id(), id, name, &variable.type, &rank, nullptr, &variable.attributes));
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

double element_bytes(const Dataset& file, nc_type type) {
  std::size_t size = 0;
  file.check(PLUMBLINE_NETCDF(nc_inq_type)(file.id(), type, nullptr, &size));
  return static_cast<double>(size);
}

double count_of(const std::vector<Dimension>& dimensions) {
  double count = 1;
  for (const Dimension& dimension : dimensions) count *= static_cast<double>(dimension.length);
  return count;
}

/// The least size of a file in a classic format, by its specification, with the narrowest counts and no padding.
double least_classic_bytes(const Dataset& file, const std::vector<Variable>& variables) {
  int dimensions = 0, attributes = 0;
  file.check(PLUMBLINE_NETCDF(nc_inq)(file.id(), &dimensions, nullptr, &attributes, nullptr));
  double bytes = 32;
  const auto add_entry = [&](const std::string& name, double rest) { bytes += 4.0 + name.size() + rest; };
  const auto add_attributes = [&](int variable, int count) {
    for (int n = 0; n < count; ++n) {
      Name name;
      nc_type type = NC_NAT;
      std::size_t length = 0;
      file.check(PLUMBLINE_NETCDF(nc_inq_attname)(file.id(), variable, n, name));
      file.check(PLUMBLINE_NETCDF(nc_inq_att)(file.id(), variable, name, &type, &length));
      add_entry(name, 8 + length * element_bytes(file, type));
    }
  };
  for (int id = 0; id < dimensions; ++id) add_entry(dimension_of(file, id).name, 4);
  add_attributes(NC_GLOBAL, attributes);
  for (const Variable& variable : variables) {
    add_entry(variable.name, 24.0 + 4.0 * variable.dimensions.size());
    add_attributes(variable.id, variable.attributes);
    bytes += count_of(variable.dimensions) * element_bytes(file, variable.type);
  }
  return bytes;
}

/// In the classic formats the library reads zeros past the end of a file.
void require_whole(const std::filesystem::path& path, const Dataset& file, const std::vector<Variable>& variables) {
  int format = 0;
  file.check(PLUMBLINE_NETCDF(nc_inq_format)(file.id(), &format));
  if (format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC) return;
  if (static_cast<double>(file_size(path)) >= least_classic_bytes(file, variables)) return;
  throw file_error(path, "the file is shorter than its variables", "it was cut off; copy or write it again",
                   "bad-netcdf");
}

Type type_of(const Dataset& file, const Variable& variable) {
  for (const char* attribute : {"scale_factor", "add_offset"}) {
    if (PLUMBLINE_NETCDF(nc_inq_attid)(file.id(), variable.id, attribute, nullptr) != NC_NOERR) continue;
    throw Unusable(fmt::format("is packed with `{}`, so it has lost digits: save it in full", attribute));
  }
  switch (variable.type) {
    case NC_BYTE: return Type::Int8;
    case NC_SHORT: return Type::Int16;
    case NC_INT: return Type::Int32;
    case NC_UBYTE:
    case NC_USHORT:
    case NC_UINT:
    case NC_INT64: return Type::Int64;
    case NC_FLOAT: return Type::Float32;
    case NC_DOUBLE: return Type::Float64;
    default: throw Unusable("holds no numbers of a type that a stencil has");
  }
}

Array read_variable(const Dataset& file, const Variable& variable, const Field& field, const DataLayout& layout,
                    double& bytes_left) {
  std::vector<std::size_t> start, count;
  std::vector<Dimension> kept;
  for (const Dimension& dimension : variable.dimensions) {
    const auto selected = layout.selected.find(dimension.name);
    const bool whole = selected == layout.selected.end();
    if (!whole && selected->second >= dimension.length) {
      throw Unusable(fmt::format("has no {} {}: there are {}, counted from 0", dimension.name, selected->second,
                                 dimension.length));
    }
    start.push_back(whole ? 0 : selected->second);
    count.push_back(whole ? dimension.length : 1);
    if (whole) kept.push_back(dimension);
  }
  const std::vector<std::size_t> order = match_axes(field, kept, layout);
  const Type type = type_of(file, variable);
  const double bytes = count_of(kept) * static_cast<double>(std::max(size_of(type), size_of(field.type)));
  if (bytes > std::min<double>(kMaxArrayBytes, bytes_left))
    throw Unusable("is past the limit of 4 GiB, or 16 GiB a file");
  bytes_left -= bytes;

  std::vector<std::int64_t> shape;
  for (const Dimension& dimension : kept) shape.push_back(dimension.length);
  Array stored = Array::zeros(type, shape);
  file.check(type == Type::Int64 ? PLUMBLINE_NETCDF(nc_get_vara_long)(file.id(), variable.id, start.data(),
                                                                      count.data(), stored.as<std::int64_t>().data())
                                 : PLUMBLINE_NETCDF(nc_get_vara)(file.id(), variable.id, start.data(), count.data(),
                                                                 stored.bytes.data()));
  return rearranged(stored, order, field.type);
}

}  // namespace

std::set<std::string> netcdf_dimensions(const std::filesystem::path& path) {
  require_file(path);
  std::set<std::string> names;
  for (const Variable& variable : variables_of(Dataset::open(path))) {
    for (const Dimension& dimension : variable.dimensions) names.insert(dimension.name);
  }
  return names;
}

Npz read_netcdf(const std::filesystem::path& path, const Program& program, const DataLayout& layout) {
  require_file(path);
  const Dataset file = Dataset::open(path);
  const std::vector<Variable> variables = variables_of(file);
  require_whole(path, file, variables);

  Npz data{.path = path.string()};
  double bytes_left = kMaxNpzBytes;
  for (const Variable& variable : variables) {
    bool is_taken = false;
    for (const Field& field : program.fields) {
      if (!is_parameter(field.role) || stored_name(field, layout) != variable.name) continue;
      is_taken = true;
      try {
        data.arrays[field.name] = read_variable(file, variable, field, layout, bytes_left);
      } catch (const Unusable& reason) {
        data.unusable[field.name] = reason.what();
      }
    }
    if (!is_taken && !layout.variables.contains(variable.name)) data.unusable[variable.name] = "is no parameter";
  }
  return data;
}

}  // namespace plumbline::ir::data
