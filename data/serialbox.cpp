#include "data/serialbox.h"

#include <fmt/format.h>

#include <fstream>

#include "data/axes.h"
#include "data/netcdf.h"
#include "data/savepoints.h"
#include "data/stored_names.h"
#include "data/views.h"
#include "support/files.h"

namespace plumbline::data {
namespace {

Type type_of(const Json& entry) {
  constexpr Type kTypes[] = {Type::Bool, Type::Int32, Type::Int64, Type::Float32, Type::Float64};
  const std::int64_t id = entry.at("type_id");
  if (id < 1 || id > std::ssize(kTypes)) throw Unusable("is no number and no logical");
  return kTypes[id - 1];
}

Array scalar_of(const Json& entry) {
  Array array = Array::zeros(type_of(entry), {});
  with_native_type(array.type, [&]<class T>(T) { array.as<T>()[0] = entry.at("value").get<T>(); });
  return array;
}

/// Fortran's side of Serialbox pads the dimensions of a field with zeros or ones.
std::vector<std::int64_t> shape_of_field(const Json& field, std::size_t rank) {
  std::vector<std::int64_t> shape = field.at("dims");
  std::erase_if(shape, [](std::int64_t length) { return length <= 0; });
  while (shape.size() > rank && std::ranges::count(shape, 1) > 0)
    shape.erase(std::find(shape.rbegin(), shape.rend(), 1).base() - 1);
  return shape;
}

std::vector<std::string> keys_of(const Json& object) {
  std::vector<std::string> keys;
  for (const auto& entry : object.items()) keys.push_back(entry.key());
  return keys;
}

class SavepointReader {
 public:
  explicit SavepointReader(Savepoint savepoint) : savepoint_(std::move(savepoint)) {
    const std::filesystem::path file = savepoint_.folder / ("ArchiveMetaData-" + savepoint_.prefix + ".json");
    archive_ = read_metadata(file);
    if (archive_.at("archive_name") != "Binary") {
      throw file_error(file, "only Serialbox's archive `Binary` is read", "save the data with that archive",
                       "bad-serialbox");
    }
  }

  void add(const Parameter& parameter, const Parameters& all, const DataLayout& layout, Moment moment, Npz& data) try {
    // In Python, `t` and `T` may be two parameters.
    const auto name_in = [&](const Json& table) {
      const std::string name = find_stored(parameter, layout, keys_of(table));
      const bool is_anothers =
          name != stored_name(parameter, layout) && std::ranges::count(all, name, &Parameter::name) > 0;
      return is_anothers ? "" : name;
    };
    if (const std::string name = name_in(savepoint_.fields); !name.empty()) {
      data.arrays[parameter.name] = converted(field(name, parameter.rank()), parameter.type, nullptr);
      return;
    }
    for (const Json* table : {&savepoint_.information, &member(*savepoint_.metadata, "global_meta_info")}) {
      const std::string name = name_in(*table);
      if (name.empty() || moment == Moment::After || parameter.rank() > 0) continue;
      data.arrays[parameter.name] = converted(scalar_of(table->at(name)), parameter.type, nullptr);
      return;
    }
  } catch (const Unusable& reason) {
    data.unusable[parameter.name] = reason.what();
  }

 private:
  Array field(const std::string& name, std::size_t rank) {
    const Json& description = savepoint_.metadata->at("field_map").at(name);
    const Type type = type_of(description);
    const std::vector<std::int64_t> shape = shape_of_field(description, rank);
    auto bytes = static_cast<double>(size_of(type));
    for (const std::int64_t length : shape) bytes *= static_cast<double>(length);
    if (bytes > kMaxArrayBytes || (bytes_left_ -= bytes) < 0)
      throw Unusable("is past the limit of 4 GiB, or 16 GiB a file");

    const std::filesystem::path path = savepoint_.folder / (savepoint_.prefix + "_" + name + ".dat");
    const std::int64_t offset =
        archive_.at("fields_table").at(name).at(savepoint_.fields.at(name).get<std::size_t>()).at(0);
    require_file(path);
    const auto cut_off = [&] { return file_error(path, "this file is cut off", "copy it again", "bad-serialbox"); };
    if (offset < 0 || static_cast<double>(offset) + bytes > static_cast<double>(std::filesystem::file_size(path)))
      throw cut_off();
    Array array = Array::zeros(type, shape);
    std::ifstream file(path, std::ios::binary);
    if (!file.seekg(offset).read(reinterpret_cast<char*>(array.bytes.data()), std::ssize(array.bytes))) throw cut_off();
    if (type == Type::Bool) std::ranges::replace_if(array.bytes, std::to_integer<bool>, std::byte{1});
    return in_c_order(std::move(array));
  }

  const Savepoint savepoint_;
  Json archive_;
  double bytes_left_ = kMaxNpzBytes;
};

}  // namespace

Npz read_serialbox(const std::filesystem::path& path, const Parameters& parameters, const DataLayout& layout,
                   Moment moment) try {
  const Savepoint savepoint = choose_savepoint(path, layout, moment);
  SavepointReader reader(savepoint);
  Npz data{.path = path.string()};
  for (const Parameter& parameter : parameters) reader.add(parameter, parameters, layout, moment, data);
  for (const std::string& name : keys_of(savepoint.fields)) {
    if (!data.arrays.contains(name)) data.unusable.try_emplace(name, "is no parameter");
  }
  return data;
} catch (const Json::exception& error) {
  throw file_error(path, fmt::format("its metadata are not those of Serialbox 2: {}", error.what()),
                   "give the folder as Serialbox wrote it", "bad-serialbox");
}

}  // namespace plumbline::data
