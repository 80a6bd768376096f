#pragma once

#include <span>

#include "backend/shared_object.h"
#include "gpu/sim/runtime.h"

namespace plumbline::gpu::sim {

struct SharedArray {
  std::string name;
  std::span<std::byte> bytes;
};

/// CUDA source, built for the host and loaded.
class LoadedModule {
 public:
  /// Throws `backend::Unavailable` or `backend::Refused`.
  explicit LoadedModule(const std::string& cuda);

  [[nodiscard]] Runtime& runtime() const { return *runtime_; }

  /// Throws `backend::Refused` if there is none of that name.
  [[nodiscard]] const Kernel& kernel(const std::string& name) const;

  /// In the order of their addresses.
  [[nodiscard]] const std::vector<SharedArray>& shared_arrays() const { return shared_arrays_; }

  /// Literals and constant tables.
  [[nodiscard]] const std::vector<std::span<std::byte>>& constants() const { return constants_; }

 private:
  backend::SharedObject object_;
  Runtime* runtime_;
  std::vector<SharedArray> shared_arrays_;
  std::vector<std::span<std::byte>> constants_;
};

}  // namespace plumbline::gpu::sim
