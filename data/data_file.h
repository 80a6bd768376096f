// The arrays of a stencil's parameters, in an `.npz` file, a NetCDF file or a Serialbox folder.
#pragma once

#include "data/mask.h"
#include "data/npz.h"
#include "support/diagnostic.h"

namespace plumbline::data {

/// What a program expects of an array.
struct Parameter {
  std::string name;
  Type type = Type::Float64;
  std::string axes;  ///< A letter for each, in the array's order.
  std::vector<std::int64_t> data_dims;
  bool is_fortran = false;  ///< Then the data dimensions may have any lengths, and NetCDF lists them in reverse.
  std::vector<std::string> dimensions;  ///< Those of gt4py.next, in place of axes and data dimensions.

  [[nodiscard]] std::size_t rank() const { return axes.size() + data_dims.size() + dimensions.size(); }
};
using Parameters = std::vector<Parameter>;

/// How the arrays of a file answer to the parameters.
struct DataLayout {
  std::map<std::string, std::string> variables;  ///< By parameter: its name in the file.
  /// By the name of a dimension: `I`, `J`, `K`, or the number of a data dimension.
  std::map<std::string, std::string> dimensions;
  /// By parameter, or under the empty name for all: the order of axes that have no known name, as in `KJI`.
  std::map<std::string, std::string> axes;
  std::map<std::string, std::int64_t> selected;  ///< By the name of a dimension: the one index to read.
  std::string savepoint, actual_savepoint;  ///< As they were typed. Results have the first, unless there is a second.
};

/// By its extension: `.nc`, `.nc4`, `.cdf` or `.netcdf`.
[[nodiscard]] bool is_netcdf(const std::filesystem::path& path);

/// A folder with a `MetaData-*.json`, or that file.
[[nodiscard]] bool is_serialbox(const std::filesystem::path& path);
/// Whether results would be read from the very savepoint of the inputs. Throws `InputError`.
[[nodiscard]] bool are_one_savepoint(const std::filesystem::path& inputs, const std::filesystem::path& results,
                                     const DataLayout& layout);

/// Whether the file's content is of the format that its name says.
[[nodiscard]] bool holds_arrays(const std::filesystem::path& path);

/// What a file holds of the parameters, under their names and in I, J, K order.
struct DataFile {
  Npz values;
  Masks masks;
};

/// Whether values that were rounded as they were saved will do.
enum class Digits : std::uint8_t { Any, All };

/// A capture may hold the arrays both before the call and after it.
enum class Moment : std::uint8_t { Before, After };

/// An array that does not fit is noted as unusable. Throws `InputError` if the file is damaged.
[[nodiscard]] DataFile read_data(const std::filesystem::path& path, const Parameters& parameters,
                                 const DataLayout& layout, Digits digits, Moment moment = Moment::Before);

/// Writes what `read_data` reads back. It replaces `path` in one step, or throws `InputError` and leaves it as it was.
void write_data(const std::filesystem::path& path, const Parameters& parameters, const Arrays& arrays,
                const DataLayout& layout);

/// Their names. An `.npz` file has none. Throws `InputError`.
[[nodiscard]] std::set<std::string> dimensions_in(const std::filesystem::path& path);

/// `I`, `J`, `K`, the number of a data dimension, or nothing.
[[nodiscard]] std::string role_of_dimension(std::string name, const DataLayout& layout);

/// A warning for each array, of those that `read_data` gave, whose axes have no names and look out of order.
[[nodiscard]] std::vector<Diagnostic> doubt_order(const Npz& data, const Parameters& parameters,
                                                  const DataLayout& layout);

}  // namespace plumbline::data
