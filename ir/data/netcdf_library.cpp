#include "ir/data/netcdf_library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <utility>

namespace plumbline::ir::data {

void* netcdf_symbol(const char* name) {
  static void* const library = dlopen(PLUMBLINE_NETCDF_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  if (void* address = library ? dlsym(library, name) : nullptr) return address;
  throw InputError({{},
                    "NetCDF files need " PLUMBLINE_NETCDF_LIBRARY ", which cannot be loaded",
                    "install netCDF (on Debian, libnetcdf-dev), or use .npz files",
                    "no-netcdf"});
}

Dataset::Dataset(const std::filesystem::path& path, std::filesystem::path shown, bool writes)
    : shown_(std::move(shown)), writes_(writes) {
  // The library takes a name such as `http://a` for an address.
  const std::string local = std::filesystem::weakly_canonical(absolute(path));
  int id = -1;
  check(writes ? PLUMBLINE_NETCDF(nc_create)(local.c_str(), NC_NETCDF4, &id)
               : PLUMBLINE_NETCDF(nc_open)(local.c_str(), NC_NOWRITE, &id));
  id_ = id;
}

Dataset::~Dataset() {
  try {
    close();
  } catch (const InputError&) {  // Whoever needs to know has called `close`.
  }
}

void Dataset::check(int status) const {
  if (status == NC_NOERR) return;
  const char* cause = PLUMBLINE_NETCDF(nc_strerror)(status);
  if (writes_) throw file_error(shown_, fmt::format("cannot write it: {}", cause), "is the disk full?", "cannot-write");
  throw file_error(shown_, fmt::format("cannot read it as NetCDF: {}", cause), "see what `ncdump` makes of it",
                   "bad-netcdf");
}

void Dataset::close() {
  if (id_ >= 0) check(PLUMBLINE_NETCDF(nc_close)(std::exchange(id_, -1)));
}

}  // namespace plumbline::ir::data
