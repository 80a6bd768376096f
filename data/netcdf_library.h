// The netCDF C library. It is loaded at its first use, since with all that it depends on it would slow every start.
#pragma once

#include <netcdf.h>

#include "support/files.h"

namespace plumbline::data {

/// Throws `InputError` if the library is not installed.
[[nodiscard]] void* netcdf_symbol(const char* name);

/// The library's function of that name.
#define PLUMBLINE_NETCDF(name) reinterpret_cast<decltype(&(name))>(::plumbline::data::netcdf_symbol(#name))

/// An open file.
class Dataset {
 public:
  static Dataset open(const std::filesystem::path& path) { return {path, path, false}; }
  /// `shown` is the name for messages.
  static Dataset create(const std::filesystem::path& path, const std::filesystem::path& shown) {
    return {path, shown, true};
  }
  Dataset(const Dataset&) = delete;
  ~Dataset();

  [[nodiscard]] int id() const { return id_; }
  /// Throws `InputError` unless `status` is a success.
  void check(int status) const;
  void close();

 private:
  Dataset(const std::filesystem::path& path, std::filesystem::path shown, bool writes);

  std::filesystem::path shown_;
  bool writes_;
  int id_ = -1;
};

}  // namespace plumbline::data
