#pragma once

#include <boost/context/stack_context.hpp>
#include <vector>

#include "gpu/launch_limits.h"
#include "gpu/sim/mapping.h"

namespace plumbline::gpu::sim {

/// Stacks with a gap that faults below each. One that is freed is used next, so a kernel without barriers needs one.
class Stacks {
 public:
  using Stack = boost::context::stack_context;

  /// The handle that Boost.Context copies into each fiber.
  struct Allocator {
    Stacks* stacks;
    [[nodiscard]] Stack allocate() const { return stacks->take(); }
    void deallocate(Stack& stack) const { stacks->free_.push_back(stack); }
  };

  /// That of the fiber made last.
  [[nodiscard]] std::span<std::byte> latest() const { return latest_; }

 private:
  static constexpr std::size_t kGap = 64 << 10;
  static constexpr std::size_t kSize = 640 << 10;  // A device gives a thread up to 512 KiB.

  Stack take() {
    if (free_.empty()) {
      const std::span<std::byte> bytes = mapping_.open(opened_ * (kGap + kSize) + kGap, kSize);
      // Tops that all lay at one offset in their pages would compete for the same cache lines.
      const std::size_t size = kSize - opened_++ % 64 * 320;
      free_.push_back({size, bytes.data() + size});
    }
    const Stack stack = free_.back();
    free_.pop_back();
    latest_ = {static_cast<std::byte*>(stack.sp) - stack.size, stack.size};
    return stack;
  }

  Mapping mapping_{kMaxBlockThreads * (kGap + kSize)};
  std::size_t opened_ = 0;
  std::vector<Stack> free_;
  std::span<std::byte> latest_;
};

}  // namespace plumbline::gpu::sim
