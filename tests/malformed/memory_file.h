#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <string>

namespace plumbline::test {

/// A path that reads as these bytes, until the next call.
inline std::filesystem::path memory_file(const std::uint8_t* bytes, std::size_t size) {
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, bytes, size, 0) != static_cast<ssize_t>(size)) {
    throw std::runtime_error("cannot write the input");
  }
  return "/proc/self/fd/" + std::to_string(file);
}

}  // namespace plumbline::test
