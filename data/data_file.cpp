#include "data/data_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "data/netcdf.h"
#include "data/serialbox.h"
#include "data/signatures.h"
#include "data/views.h"
#include "support/files.h"

namespace plumbline::data {
namespace {

using Shape = std::vector<std::int64_t>;

/// From the order of axes `from` to `to`. One of the wrong rank is left for `make_call` to explain.
Array reordered(Array array, const Parameter& parameter, const std::string& from, const std::string& to) {
  if (from.empty() || to.empty() || from == to || array.shape.size() != parameter.rank()) return array;
  std::vector<std::size_t> order(array.shape.size());
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t axis = 0; axis < to.size(); ++axis) order[axis] = from.find(to[axis]);
  return transposed(array, order);
}

void write_archive(const std::filesystem::path& path, const Parameters& parameters, const Arrays& arrays,
                   const DataLayout& layout) {
  if (layout.axes.empty() && layout.variables.empty()) return write_npz(path, arrays);
  Arrays stored;
  for (const Parameter& parameter : parameters) {
    if (!arrays.contains(parameter.name)) continue;
    try {
      stored[stored_name(parameter, layout)] =
          reordered(arrays.at(parameter.name), parameter, parameter.axes, stated_axes(parameter, layout));
    } catch (const Unusable& reason) {
      throw file_error(path, fmt::format("the array `{}` {}", parameter.name, reason.what()), "", "unusable-array");
    }
  }
  write_npz(path, stored);
}

Npz read_archive(const std::filesystem::path& path, const Parameters& parameters, const DataLayout& layout) {
  std::multiset<std::string> wanted;
  for (const Parameter& parameter : parameters) {
    wanted.insert(stored_name(parameter, layout));
  }
  Npz stored = read_npz(path, std::set(wanted.begin(), wanted.end()));
  Npz named{{}, stored.unusable, stored.path};
  for (const Parameter& parameter : parameters) {
    const std::string& name = stored_name(parameter, layout);
    named.unusable.erase(parameter.name);
    if (stored.unusable.contains(name)) named.unusable[parameter.name] = stored.unusable.at(name);
    if (!stored.arrays.contains(name)) continue;
    wanted.erase(wanted.find(name));
    Array& array = stored.arrays.at(name);
    try {
      named.arrays[parameter.name] = reordered(wanted.contains(name) ? Array(array) : std::move(array), parameter,
                                               stated_axes(parameter, layout), parameter.axes);
    } catch (const Unusable& reason) {
      named.unusable[parameter.name] = reason.what();
    }
  }
  return named;
}

Npz read_folder(const std::filesystem::path& path, const Parameters& parameters, const DataLayout& layout,
                Moment moment) {
  Npz data = read_serialbox(path, parameters, layout, moment);
  for (const Parameter& parameter : parameters) {
    auto entry = data.arrays.extract(parameter.name);
    try {
      if (entry) {
        data.arrays[parameter.name] =
            reordered(std::move(entry.mapped()), parameter, stated_axes(parameter, layout), parameter.axes);
      }
    } catch (const Unusable& reason) {
      data.unusable[parameter.name] = reason.what();
    }
  }
  return data;
}

/// In NetCDF it is an index of a dimension. The choice may be meant for another file.
DataLayout with_savepoint(DataLayout layout, Moment moment, const std::filesystem::path& path) {
  const bool has_own = moment == Moment::After && !layout.actual_savepoint.empty();
  const std::string& choice = has_own ? layout.actual_savepoint : layout.savepoint;
  if (choice.empty() || !netcdf_dimensions(path).contains("savepoint")) return layout;
  std::int64_t& index = layout.selected["savepoint"];
  const auto read = std::from_chars(choice.data(), choice.data() + choice.size(), index);
  if (read.ec == std::errc() && read.ptr == choice.data() + choice.size() && index >= 0) return layout;
  throw file_error(path, fmt::format("its savepoints go by a whole number from 0, which `{}` is not", choice), "",
                   "usage");
}

std::int64_t distance(const Shape& a, const Shape& b) {
  std::int64_t most = 0;
  for (std::size_t axis = 0; axis < a.size(); ++axis) most = std::max(most, std::abs(a[axis] - b[axis]));
  return most;
}

/// Staggering and halos make lengths differ a little in any order.
bool fits_better_transposed(Shape shape, const Shape& model) {
  const std::int64_t as_given = distance(shape, model);
  std::ranges::sort(shape);
  do {
    if (as_given > 1 && 4 * distance(shape, model) < as_given) return true;
  } while (std::ranges::next_permutation(shape).found);
  return false;
}

}  // namespace

bool is_netcdf(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension());
  return extension == ".nc" || extension == ".nc4" || extension == ".cdf" || extension == ".netcdf";
}

bool holds_arrays(const std::filesystem::path& path) {
  return is_netcdf(path) ? has_netcdf_signature(path) : is_npz(path);
}

DataFile read_data(const std::filesystem::path& path, const Parameters& parameters, const DataLayout& layout,
                   Digits digits, Moment moment) {
  if (is_serialbox(path)) return {read_folder(path, parameters, layout, moment)};
  if (is_netcdf(path)) return read_netcdf(path, parameters, with_savepoint(layout, moment, path), digits, moment);
  return {read_archive(path, parameters, layout)};
}

void write_data(const std::filesystem::path& path, const Parameters& parameters, const Arrays& arrays,
                const DataLayout& layout) {
  is_netcdf(path) ? write_netcdf(path, parameters, arrays, layout) : write_archive(path, parameters, arrays, layout);
}

std::set<std::string> dimensions_in(const std::filesystem::path& path) {
  if (is_serialbox(path)) return {"savepoint", "rank"};
  return is_netcdf(path) ? netcdf_dimensions(path) : std::set<std::string>();
}

std::vector<Diagnostic> doubt_order(const Npz& data, const Parameters& parameters, const DataLayout& layout) {
  if (is_netcdf(data.path) || is_serialbox(data.path) || layout.axes.contains("")) return {};
  std::vector<std::pair<const Parameter*, Shape>> shapes;
  for (const Parameter& parameter : parameters) {
    const auto array = data.arrays.find(parameter.name);
    if (array == data.arrays.end() || array->second.shape.size() != parameter.rank()) continue;
    const Shape& shape = array->second.shape;
    shapes.emplace_back(&parameter, Shape(shape.begin(), shape.begin() + std::ssize(parameter.axes)));
  }
  const auto model = std::ranges::find_if(shapes, [](const auto& each) { return each.first->axes == "IJK"; });
  if (model == shapes.end()) return {};

  std::vector<Diagnostic> warnings;
  for (const auto& [parameter, shape] : shapes) {
    if (layout.axes.contains(parameter->name)) continue;
    Shape expected;
    for (const char axis : parameter->axes) expected.push_back(model->second[model->first->axes.find(axis)]);
    const bool looks_level_first =
        parameter == model->first && shape[1] == shape[2] && shape[0] != shape[1] && shape[2] > 1;
    if (!looks_level_first && !fits_better_transposed(shape, expected)) continue;
    warnings.push_back(
        {whole_file(data.path),
         fmt::format("`{}` is read as {} = ({}), but looks transposed{}", parameter->name, parameter->axes,
                     fmt::join(shape, ", "), looks_level_first ? "" : " beside `" + model->first->name + "`"),
         "give the order of the axes, as in `--axes KJI` or `--axes " + parameter->name +
             "=KJI`; `--axes IJK` confirms this one",
         "maybe-transposed"});
  }
  return warnings;
}

}  // namespace plumbline::data
