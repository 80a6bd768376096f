#include "gpu/library.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include "backend/compile_cache.h"
#include "backend/failure.h"
#include "support/machine.h"

namespace plumbline::gpu {

Library::Library(std::string title, const char* variable, const std::vector<std::string>& candidates)
    : title_(std::move(title)) {
  const std::string chosen = environment(variable);
  std::string reason;
  for (const std::string& file : chosen.empty() ? candidates : std::vector{chosen}) {
    handle_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ != nullptr) return;
    if (reason.empty()) reason = dlerror();
  }
  throw backend::Unavailable(
      fmt::format("{} was not found ({}); install it, or set {} to it", title_, reason, variable));
}

Library::Symbol Library::operator[](const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw backend::Unavailable(fmt::format("{} in {} lacks {}; update it", title_, file(), name));
  return {address};
}

std::string Library::file() const {
  const link_map* map = nullptr;
  return dlinfo(handle_, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
}

}  // namespace plumbline::gpu
