#include "backend/protocol/raw_arrays.h"

#include <cstring>

#include "support/files.h"
#include "support/json.h"

namespace plumbline::backend {
namespace {

std::string raw_file_of(ir::FieldId id) { return std::to_string(id) + ".bin"; }

}  // namespace

void write_raw_arrays(const std::filesystem::path& folder, const ir::Program& program, const ir::Call& call) {
  Json entries = Json::object();
  const std::vector<std::optional<ir::Halo>> used = ir::compute_halos(program);
  for (ir::FieldId id = 0; id < used.size(); ++id) {
    if (!used[id]) continue;
    const Array& array = call.arguments[id].array;
    write_file(folder / raw_file_of(id), {reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size()});
    entries[program.fields[id].name] = {
        {"file", raw_file_of(id)}, {"type", name_of(array.type)}, {"shape", array.shape}};
  }
  write_file(folder / "arrays.json", dump(entries));
}

data::Npz read_raw_arrays(const std::filesystem::path& folder, const ir::Program& program, const ir::Call& call) {
  data::Npz arrays;
  const std::vector<std::optional<ir::Halo>> used = ir::compute_halos(program);
  for (ir::FieldId id = 0; id < used.size(); ++id) {
    if (!used[id]) continue;
    Array& array = arrays.arrays[program.fields[id].name] = call.arguments[id].array;
    const std::string bytes = read_file(folder / raw_file_of(id), array.bytes.size());
    if (bytes.size() < array.bytes.size())
      throw file_error(folder / raw_file_of(id), "a file is cut off", "", "cannot-read");
    std::memcpy(array.bytes.data(), bytes.data(), bytes.size());
  }
  return arrays;
}

}  // namespace plumbline::backend
