// In NetCDF's classic formats the library reads zeros past the end of a file, and does not say where a variable lies.
#pragma once

#include <filesystem>

namespace plumbline::data {

/// Throws `InputError` if the file is in one of those formats, and ends before its header or its last value does.
void require_whole_if_classic(const std::filesystem::path& path);

}  // namespace plumbline::data
