// What a device, real or simulated, is asked to do. It knows nothing of stencils.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace plumbline::gpu {

/// Every device takes 4 KiB of arguments.
inline constexpr std::size_t kMaxArguments = 4096 / 8;

struct Dim3 {
  std::int64_t x = 1, y = 1, z = 1;
};

/// An allocation in device memory.
struct Buffer {
  std::string name;  ///< For reports.
  std::int64_t bytes = 0;
  /// Copied in before the first launch and back after the last. Empty for scratch memory, which starts as garbage.
  std::span<std::byte> host;
  std::shared_ptr<void> owner;  ///< Keeps `host` alive, where that is not the caller's.
};

/// A device address. It may lie outside its buffer, as long as no access does.
struct Pointer {
  std::size_t buffer = 0;
  std::int64_t byte_offset = 0;
};

/// One launch of an `extern "C" __global__` function, each of whose parameters is a pointer or a `long long`.
/// Shared memory is declared in the kernel, with a fixed size.
struct Launch {
  std::string kernel;
  Dim3 grid, block;
  std::vector<std::variant<Pointer, std::int64_t>> arguments;
};

/// Launches run in order, each finishing before the next starts.
struct Job {
  std::vector<Buffer> buffers;
  std::vector<Launch> launches;
};

/// CUDA C++ that includes no header, and how to compile it.
struct Module {
  std::string source;
  bool fma = true;
  bool fast_math = false;
};

}  // namespace plumbline::gpu
