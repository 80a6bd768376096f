#include "gpu/sim/scheduler.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/context/fiber.hpp>
#include <cstring>
#include <numeric>
#include <random>

#include "backend/failure.h"
#include "gpu/launch_limits.h"
#include "gpu/sim/stacks.h"

namespace plumbline::gpu::sim {
namespace {

using boost::context::fiber;

enum class State : std::uint8_t { Ready, AtBarrier, AtShuffle, Finished };

struct Shuffle {
  unsigned mask = 0, delta = 0;
  int width = kWarpSize;
  std::span<std::byte> value;
  std::uint64_t offered = 0;
};

struct Thread {
  Thread() {}
  /// A fiber that a fault left suspended is dropped with its stack: generated code has nothing to unwind.
  ~Thread() {}
  union {
    fiber context{};
  };
  std::span<std::byte> stack;
  Index index{};
  State state = State::Ready;
  int line = 0, site = 0;  ///< Where it waits.
  Shuffle shuffle;
};

Index index_in(const Dim3& size, std::int64_t number) {
  return {static_cast<unsigned>(number % size.x), static_cast<unsigned>(number / size.x % size.y),
          static_cast<unsigned>(number / size.x / size.y)};
}

Index to_index(const Dim3& size) {
  return {static_cast<unsigned>(size.x), static_cast<unsigned>(size.y), static_cast<unsigned>(size.z)};
}

class Scheduler {
 public:
  Scheduler(const LoadedModule& module, Memory& memory, std::uint64_t seed)
      : module_(module), runtime_(module.runtime()), memory_(memory), random_(seed) {
    runtime_.context = this;
    runtime_.access = [](void* self, const volatile void* address, unsigned long size, Access kind) {
      static_cast<Scheduler*>(self)->access(static_cast<std::byte*>(const_cast<void*>(address)), size, kind);
    };
    runtime_.barrier = [](void* self, int line, int site) {
      static_cast<Scheduler*>(self)->wait(State::AtBarrier, line, site);
    };
    runtime_.shuffle_down = [](void* self, int line, unsigned mask, void* value, int size, unsigned delta, int width) {
      const std::span<std::byte> bytes(static_cast<std::byte*>(value), size);
      static_cast<Scheduler*>(self)->offer(line, {mask, delta, width, bytes});
    };
    runtime_.bad_index = [](void* self, int line, const char* array_type, int index) {
      auto& scheduler = *static_cast<Scheduler*>(self);
      scheduler.fault_ = fmt::format("indexes out of range on line {}: {} in an array {}", line, index, array_type);
      scheduler.yield();
    };
  }

  void run(const Launch& launch) {
    bind(launch);
    memory_.begin_launch(launch);
    runtime_.block_size = to_index(launch.block);
    runtime_.grid_size = to_index(launch.grid);
    threads_ = std::vector<Thread>(volume(launch.block));
    for (int n = 0; n < std::ssize(threads_); ++n) threads_[n].index = index_in(launch.block, n);

    std::vector<std::int64_t> blocks(volume(launch.grid));
    std::iota(blocks.begin(), blocks.end(), 0);
    shuffle_order(blocks);
    for (const std::int64_t block : blocks) {
      runtime_.block = index_in(launch.grid, block);
      memory_.begin_block(block);
      run_block();
    }
  }

 private:
  void bind(const Launch& launch) {
    launch_ = &launch;
    kernel_ = &module_.kernel(launch.kernel);
    arguments_.clear();
    std::string given;
    for (const auto& argument : launch.arguments) {
      const auto* pointer = std::get_if<Pointer>(&argument);
      arguments_.push_back(pointer != nullptr ? memory_.address_of(*pointer) : std::get<std::int64_t>(argument));
      given += pointer != nullptr ? 'p' : 'i';
    }
    if (given != kernel_->parameters) {
      throw backend::Crashed(fmt::format("`{}` takes the arguments `{}` and was given `{}` (p: pointer, i: long long)",
                                         launch.kernel, kernel_->parameters, given));
    }
    if (volume(launch.block) > kernel_->max_threads) {
      throw backend::Crashed(
          fmt::format("a device would refuse to launch `{}`: its block has {} threads, and its "
                      "__launch_bounds__ allow {}",
                      launch.kernel, volume(launch.block), kernel_->max_threads));
    }
  }

  /// Unlike `std::shuffle`, this gives a seed the same order with every standard library.
  template <class T>
  void shuffle_order(std::vector<T>& items) {
    for (std::size_t n = items.size(); n > 1; --n) std::swap(items[n - 1], items[random_() % n]);
  }

  void run_block() {
    ready_.resize(threads_.size());
    std::iota(ready_.begin(), ready_.end(), 0);
    while (!ready_.empty()) {
      shuffle_order(ready_);
      for (const int thread : ready_) take_turn(thread);
      ready_.clear();
      release_shuffles();
      if (ready_.empty()) release_barrier();
    }
  }

  /// Runs a thread until it waits or finishes.
  void take_turn(int number) {
    Thread& thread = threads_[number];
    if (!thread.context) {
      thread.context = fiber(std::allocator_arg, Stacks::Allocator{&stacks_}, [this](fiber&& scheduler) {
        scheduler_ = std::move(scheduler);
        kernel_->call(arguments_.data());
        running_->state = State::Finished;
        return std::move(scheduler_);
      });
      thread.stack = stacks_.latest();
    }
    running_ = &thread;
    runtime_.thread = thread.index;
    memory_.begin_turn(number);
    thread.context = std::move(thread.context).resume();
    if (fault_.empty() && !memory_.end_turn()) fault_ = memory_.fault();
    if (!fault_.empty()) blame(number, fault_);
  }

  // These four run on a thread's fiber. One that yields with a fault is never resumed.

  void yield() { scheduler_ = std::move(scheduler_).resume(); }

  void access(std::byte* address, std::size_t size, Access kind) {
    if (holds(running_->stack, address, size)) return;
    if (kind == Access::Read && holds(std::as_bytes(std::span(&runtime_, 1)), address, size)) return;
    if (memory_.access(address, size, kind)) return;
    fault_ = memory_.fault();
    yield();
  }

  void wait(State state, int line, int site) {
    running_->state = state;
    running_->line = line;
    running_->site = site;
    yield();
  }

  void offer(int line, const Shuffle& shuffle) {
    running_->shuffle = shuffle;
    std::memcpy(&running_->shuffle.offered, shuffle.value.data(), shuffle.value.size());
    wait(State::AtShuffle, line, 0);
  }

  /// The thread in a lane of the warp that `number` is in, if there is one and it has not finished.
  [[nodiscard]] const Thread* live_lane(int number, unsigned lane) const {
    const std::size_t other = number - number % kWarpSize + lane;
    return other < threads_.size() && threads_[other].state != State::Finished ? &threads_[other] : nullptr;
  }

  /// Those lanes of its mask, finished ones aside, that are not at a shuffle like its own.
  [[nodiscard]] unsigned absent_lanes(int number) const {
    const Shuffle& own = threads_[number].shuffle;
    unsigned absent = 0;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      const Thread* other = live_lane(number, lane);
      const bool away = other != nullptr && (other->state != State::AtShuffle || other->shuffle.mask != own.mask ||
                                             other->shuffle.value.size() != own.value.size());
      absent |= static_cast<unsigned>(away) << lane;
    }
    return absent & own.mask;
  }

  void receive(int number) {
    const Thread& thread = threads_[number];
    const Shuffle& shuffle = thread.shuffle;
    const unsigned lane = number % kWarpSize, width = shuffle.width, delta = shuffle.delta % kWarpSize;
    if ((shuffle.mask >> lane & 1) == 0 || !std::has_single_bit(width) || width > kWarpSize) {
      blame(number, fmt::format("shuffles on line {} with width {} and mask {:#x}; the width must be a power of two up "
                                "to 32, and the mask must name its own lane",
                                thread.line, shuffle.width, shuffle.mask));
    }
    if (lane % width + delta >= width) return;
    const Thread* source = live_lane(number, lane + delta);
    if (source != nullptr && (shuffle.mask >> (lane + delta) & 1) != 0) {
      std::memcpy(shuffle.value.data(), &source->shuffle.offered, shuffle.value.size());
    } else {
      memory_.begin_turn(number);
      memory_.poison(shuffle.value, fmt::format("a lane that takes no part in the shuffle on line {}", thread.line));
    }
  }

  void release_shuffles() {
    for (int n = 0; n < std::ssize(threads_); ++n) {
      if (threads_[n].state != State::AtShuffle) continue;
      // A neighbour in the warp with the same shuffle waits for the same lanes.
      const bool follows = n % kWarpSize != 0 && !ready_.empty() && ready_.back() == n - 1 &&
                           threads_[n - 1].shuffle.mask == threads_[n].shuffle.mask &&
                           threads_[n - 1].shuffle.value.size() == threads_[n].shuffle.value.size();
      if (!follows && absent_lanes(n) != 0) continue;
      receive(n);
      ready_.push_back(n);
    }
    for (const int n : ready_) threads_[n].state = State::Ready;
  }

  /// Nothing else can run now, so either all threads have finished or all must be at one barrier.
  void release_barrier() {
    const auto first_in = [&](State state) {
      const auto in_state = [&](const Thread& thread) { return thread.state == state; };
      return static_cast<int>(std::find_if(threads_.begin(), threads_.end(), in_state) - threads_.begin());
    };
    const int count = static_cast<int>(threads_.size());
    if (const int stuck = first_in(State::AtShuffle); stuck < count) {
      blame(stuck, fmt::format("waits at a divergent shuffle on line {}: lane {} is in its mask and never joins it",
                               threads_[stuck].line, std::countr_zero(absent_lanes(stuck))));
    }
    const int waiter = first_in(State::AtBarrier);
    if (waiter == count) return;
    for (int n = 0; n < count; ++n) {
      const Thread& other = threads_[n];
      if (other.state != State::AtBarrier || other.site != threads_[waiter].site) {
        blame(waiter, fmt::format("waits at a divergent barrier on line {}: thread {} {}", threads_[waiter].line,
                                  coordinates(n, launch_->block),
                                  other.state == State::Finished ? "has finished without it"
                                                                 : fmt::format("waits on line {}", other.line)));
      }
      ready_.push_back(n);
    }
    memory_.pass_barrier();
  }

  [[noreturn]] void blame(int thread, const std::string& fault) {
    memory_.begin_turn(thread);
    throw backend::Crashed(fmt::format("{} {}", memory_.running_thread(), fault));
  }

  const LoadedModule& module_;
  Runtime& runtime_;
  Memory& memory_;
  std::mt19937_64 random_;
  Stacks stacks_;

  const Launch* launch_ = nullptr;
  const Kernel* kernel_ = nullptr;
  std::vector<long long> arguments_;
  std::vector<Thread> threads_;
  std::vector<int> ready_;
  Thread* running_ = nullptr;
  fiber scheduler_;  ///< Where the running thread yields to.
  std::string fault_;
};

}  // namespace

void run_launches(const Job& job, const LoadedModule& module, Memory& memory, std::uint64_t seed) {
  Scheduler scheduler(module, memory, seed);
  for (const Launch& launch : job.launches) scheduler.run(launch);
}

}  // namespace plumbline::gpu::sim
