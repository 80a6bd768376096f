#include "data/netcdf_library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <utility>

namespace plumbline::data {
namespace {

/// The functions that we call are the same in all releases. A program that was carried to another machine takes the
/// newest that it finds there, back to the one of RHEL 8.
constexpr int kNewestAbi = 30, kOldestAbi = 13;

struct Library {
  void* handle = nullptr;
  std::string failure;
};

/// HDF5 looks for filters such as zstd where it was first installed. Those beside the library are made for it.
void use_filters_beside(void* library) {
  const auto initialize = reinterpret_cast<int (*)()>(dlsym(library, "nc_initialize"));
  const auto prepend = reinterpret_cast<int (*)(const char*)>(dlsym(library, "H5PLprepend"));
  Dl_info loaded;
  if (!initialize || !prepend || dladdr(reinterpret_cast<void*>(initialize), &loaded) == 0) return;
  const std::filesystem::path filters = std::filesystem::path(loaded.dli_fname).parent_path() / "hdf5/plugin";
  if (std::error_code ignored; is_directory(filters, ignored) && initialize() == NC_NOERR) prepend(filters.c_str());
}

/// Why a library that is there cannot be loaded says more than that another is not there.
void try_to_open(Library& library, const std::string& name) {
  library.handle = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library.handle) return;
  const std::string failure = dlerror();
  if (library.failure.empty() || !failure.starts_with(name + ":")) library.failure = failure;
}

Library load_library() {
  Library library;
  try_to_open(library, PLUMBLINE_NETCDF_LIBRARY);
  for (int abi = kNewestAbi; !library.handle && abi >= kOldestAbi; --abi) {
    try_to_open(library, fmt::format("libnetcdf.so.{}", abi));
  }
  if (library.handle) use_filters_beside(library.handle);
  return library;
}

}  // namespace

void* netcdf_symbol(const char* name) {
  static const Library library = load_library();
  if (!library.handle) {
    throw InputError({{},
                      fmt::format("NetCDF files need the netCDF library, which cannot be loaded ({})", library.failure),
                      "load its module, or put the folder of libnetcdf.so in LD_LIBRARY_PATH; or use .npz files",
                      "no-netcdf"});
  }
  if (void* address = dlsym(library.handle, name)) return address;
  throw InputError({{},
                    fmt::format("this machine's netCDF library has no `{}`", name),
                    "put the folder of a newer one in LD_LIBRARY_PATH, or use .npz files",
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
  throw file_error(shown_, fmt::format("cannot read it as NetCDF: {}", cause),
                   "it may be cut off or damaged; see what `ncdump` makes of it", "bad-netcdf");
}

void Dataset::close() {
  if (id_ >= 0) check(PLUMBLINE_NETCDF(nc_close)(std::exchange(id_, -1)));
}

}  // namespace plumbline::data
