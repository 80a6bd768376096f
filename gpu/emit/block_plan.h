// How one routine maps to a block of threads.
#pragma once

#include <map>

#include "codegen/emit/routine.h"

namespace plumbline::gpu {

inline constexpr int kWarpThreads = 32;
inline constexpr int kCollapseThreads = 4 * kWarpThreads;

enum class Memory : std::uint8_t {
  Thread,   ///< Only its own point reads it: a small local array, shifted by a slot after each level.
  Shared,   ///< Neighbours read it, and it keeps few levels.
  Scratch,  ///< Device memory, of which each block has its own part.
};

/// A temporary that is private to a tile.
struct PrivateField {
  Memory memory = Memory::Scratch;
  std::int64_t components = 1;  ///< Of its data dimensions.
  int levels = 1;               ///< Zero for all `nk`.
  bool crosses_threads = false;
};

/// A block has a thread for each column of its tile and of the rim around it. A thread keeps its column throughout.
struct BlockPlan {
  codegen::Shape tile;
  codegen::Shape threads;
  std::map<ir::FieldId, PrivateField> privates;
  bool splits_levels = false;  ///< Its levels are independent, so that several blocks may share a column.

  [[nodiscard]] std::int64_t size() const { return threads.width * threads.height; }
};

[[nodiscard]] BlockPlan plan_block(const codegen::Plan& plan, const codegen::Routine& routine, codegen::Shape tile,
                                   bool use_shared_memory);

}  // namespace plumbline::gpu
