// Tells a data file by its content, without reading its arrays.
#pragma once

#include <filesystem>

namespace plumbline::data {

/// That of a classic format, or of HDF5.
[[nodiscard]] bool has_netcdf_signature(const std::filesystem::path& path);

/// Whether it is a zip archive of nothing but `.npy` files.
[[nodiscard]] bool is_npz(const std::filesystem::path& path);

}  // namespace plumbline::data
