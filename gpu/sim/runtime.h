// What simulated code and the simulator share.
#pragma once

#include <string_view>

/// Declares its argument here, and keeps it as text for the simulated code, so that the two cannot drift apart.
#define PLUMBLINE_ON_BOTH_SIDES(...) \
  __VA_ARGS__                        \
  inline constexpr std::string_view kRuntimeDeclarations = #__VA_ARGS__;

namespace plumbline::gpu::sim {

// clang-format off
PLUMBLINE_ON_BOTH_SIDES(
  struct Index { unsigned x, y, z; };

  /// `Copy...` are the accesses of a whole struct or array, which need no alignment.
  enum class Access { Read, Write, Atomic, CopyFrom, CopyTo };

  struct Runtime {
    Index thread, block, block_size, grid_size;
    void* context;
    /// Called just before each access to memory. Like the others, it does not return if it finds a fault.
    void (*access)(void* context, const volatile void* address, unsigned long size, Access kind);
    void (*barrier)(void* context, int line, int site);
    void (*shuffle_down)(void* context, int line, unsigned mask, void* value, int size, unsigned delta, int width);
    void (*bad_index)(void* context, int line, const char* array_type, int index);
  };

  struct Kernel {
    void (*call)(const long long* arguments);
    const char* parameters;  ///< A letter for each: `p` for a pointer, `i` for an 8-byte integer, else `?`.
    long long max_threads;   ///< From `__launch_bounds__`.
  };
)
// clang-format on

}  // namespace plumbline::gpu::sim

#undef PLUMBLINE_ON_BOTH_SIDES
