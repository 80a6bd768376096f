#include "data/signatures.h"

#include <zip.h>

#include <fstream>

namespace plumbline::data {

bool has_netcdf_signature(const std::filesystem::path& path) {
  std::string head(4, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  return head == "CDF\1" || head == "CDF\2" || head == "CDF\5" || head == "\x89HDF";
}

bool is_npz(const std::filesystem::path& path) {
  const std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open(path.c_str(), ZIP_RDONLY, nullptr),
                                                               zip_discard);
  for (zip_int64_t index = 0; archive && index < zip_get_num_entries(archive.get(), 0); ++index) {
    const char* name = zip_get_name(archive.get(), index, ZIP_FL_ENC_RAW);
    if (!name || !std::string_view(name).ends_with(".npy")) return false;
  }
  return archive != nullptr;
}

}  // namespace plumbline::data
