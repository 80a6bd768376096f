// The simulated device's global and shared memory, which checks each access for its range and for races.
#pragma once

#include <array>
#include <optional>

#include "gpu/job.h"
#include "gpu/sim/loaded_module.h"
#include "gpu/sim/mapping.h"

namespace plumbline::gpu::sim {

/// What a read gets from memory that nobody has written. No one value would do: `fmax` drops a NaN, `fmin` a large one.
enum class Poison : std::uint8_t { NotANumber, Large, Negative };

/// "(1, 0, 2)" for the element of `size` that has this number, with x running fastest.
[[nodiscard]] std::string coordinates(std::int64_t number, const Dim3& size);

/// Blocks run one after another, so time is a count of *phases*: a phase is one block between two barriers.
/// Two accesses are ordered if they are one thread's, or in different phases of one block, or in different launches.
/// A race therefore shows whichever of its accesses happens to run first.
class Memory {
 public:
  /// Copies the job's buffers in. `job` and `module` must outlive it.
  Memory(const Job& job, const LoadedModule& module, Poison poison);

  [[nodiscard]] std::int64_t address_of(const Pointer& pointer) const;
  [[nodiscard]] std::span<const std::byte> contents(std::size_t buffer) const { return areas_[buffer].bytes; }

  void begin_launch(const Launch& launch);
  void begin_block(std::int64_t block);
  void pass_barrier() { ++phase_; }
  void begin_turn(int thread) { thread_ = thread; }

  /// These two return false if the running thread is at fault. They run on its fiber, so they do not throw.
  [[nodiscard]] bool access(std::byte* address, std::size_t size, Access kind);
  [[nodiscard]] bool end_turn() { return !rewrite_ || settle_rewrite(); }

  /// What the running thread did wrong, as a sentence without its subject.
  [[nodiscard]] const std::string& fault() const { return fault_; }

  /// Gives the running thread an undefined value, which it has from `source`.
  void poison(std::span<std::byte> value, const std::string& source);

  /// A sentence on the first undefined value from each source.
  [[nodiscard]] const std::vector<std::string>& undefined_reads() const { return undefined_reads_; }

  /// Such as "in `kernel`, thread (0, 0, 0) of block (1, 0, 0)".
  [[nodiscard]] std::string running_thread() const;

 private:
  static constexpr std::uint16_t kSeveralThreads = 0xffff;

  struct Stamp {
    std::uint32_t phase = 0;
    std::uint16_t thread = 0;
    bool atomic = false;
    bool repeated = false;  ///< Other threads stored the same value, so it does not matter whose is read.
  };
  struct Cell {
    Stamp write, read;
  };
  struct Area {
    std::string name;
    std::span<std::byte> bytes;
    bool shared = false;
    bool initialised = false;
    bool reported_undefined = false;
    std::uint32_t last_launch = 0;
    int cell_shift = 3;  ///< A cell covers as many bytes as the smallest access so far.
    std::vector<Cell> cells;
  };
  /// A store over another thread's, not ordered after it. It is harmless if it turns out to store the same value.
  struct Rewrite {
    Area* area;
    std::span<std::byte> bytes;
    std::array<std::byte, 8> before;
    Stamp other;
  };

  [[nodiscard]] Area* area_near(const std::byte* address);
  [[nodiscard]] bool access_outside(const Area* near, const std::byte* address, std::size_t size, bool writes);
  [[nodiscard]] bool count_shared(Area& area);
  [[nodiscard]] std::span<Cell> cells_of(Area& area, std::size_t offset, std::size_t size);
  [[nodiscard]] bool races_with(const Stamp& stamp, const Area& area) const;
  void join(Stamp& stamp, const Area& area) const;
  [[nodiscard]] bool read(Area& area, std::span<std::byte> bytes, Cell& cell, Access kind);
  [[nodiscard]] bool write(Area& area, std::span<std::byte> bytes, Cell& cell, Access kind);
  [[nodiscard]] bool settle_rewrite();
  [[nodiscard]] bool race(const char* verb, const Area& area, std::span<std::byte> bytes, const Stamp& other,
                          const char* other_verb);
  [[nodiscard]] bool fail(std::string fault);

  const LoadedModule& module_;
  Poison poison_;
  std::size_t buffer_count_;
  int slot_shift_;  ///< Each buffer lies in the middle of a slot far larger than any, so that a stray access hits none.
  Mapping slots_;
  std::vector<Area> areas_;  ///< The buffers, then the shared arrays.

  const Launch* launch_ = nullptr;
  std::uint32_t phase_ = 0, launch_phase_ = 0, block_phase_ = 0;
  std::vector<std::pair<std::uint32_t, std::int64_t>> blocks_;  ///< Of this launch: first phase, and number.
  std::uint16_t thread_ = 0;
  std::int64_t shared_bytes_ = 0;
  std::optional<Rewrite> rewrite_;

  std::string fault_;
  std::vector<std::string> undefined_reads_, undefined_sources_;
};

}  // namespace plumbline::gpu::sim
