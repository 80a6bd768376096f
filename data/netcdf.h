#pragma once

#include "data/axes.h"

namespace plumbline::data {

/// The name of the parameter's array in a file.
[[nodiscard]] inline const std::string& stored_name(const Parameter& parameter, const DataLayout& layout) {
  const auto mapped = layout.variables.find(parameter.name);
  return mapped == layout.variables.end() ? parameter.name : mapped->second;
}

[[nodiscard]] DataFile read_netcdf(const std::filesystem::path& path, const Parameters& parameters,
                                   const DataLayout& layout, Digits digits, Moment moment);

void write_netcdf(const std::filesystem::path& path, const Parameters& parameters, const Arrays& arrays,
                  const DataLayout& layout);

[[nodiscard]] std::set<std::string> netcdf_dimensions(const std::filesystem::path& path);

}  // namespace plumbline::data
