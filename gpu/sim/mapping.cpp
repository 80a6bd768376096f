#include "gpu/sim/mapping.h"

#include <fmt/format.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#include "backend/failure.h"

namespace plumbline::gpu::sim {
namespace {

backend::Crashed out_of_memory(std::size_t bytes) {
  return backend::Crashed(fmt::format("the simulator is out of memory: it could not map {} bytes", bytes));
}

}  // namespace

Mapping::Mapping(std::size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw out_of_memory(bytes);
  all_ = {static_cast<std::byte*>(start), bytes};
}

Mapping::~Mapping() { munmap(all_.data(), all_.size()); }

std::span<std::byte> Mapping::open(std::size_t offset, std::size_t bytes) {
  if (mprotect(all_.data() + offset, bytes, PROT_READ | PROT_WRITE) != 0) throw out_of_memory(bytes);
#ifdef __SANITIZE_ADDRESS__
  // The stack of an abandoned fiber may have been here.
  ASAN_UNPOISON_MEMORY_REGION(all_.data() + offset, bytes);
#endif
  return all_.subspan(offset, bytes);
}

}  // namespace plumbline::gpu::sim
