#include "gpu/emit/block_plan.h"

#include "codegen/touch.h"

namespace plumbline::gpu {
namespace {

/// What every device grants a block without being asked, less room for alignment.
constexpr std::int64_t kSharedBytes = std::int64_t{47} * 1024;
constexpr std::int64_t kMostThreadElements = 32;

std::map<ir::FieldId, PrivateField> describe_privates(const codegen::Plan& plan, const codegen::Routine& routine) {
  std::map<ir::FieldId, PrivateField> privates;
  for (const ir::FieldId id : routine.fields) {
    const codegen::Placement& placement = plan.placements[id];
    if (placement.storage == codegen::Storage::Global) continue;
    const ir::Field& field = plan.program.fields[id];
    PrivateField& described = privates[id];
    for (const std::int64_t length : field.data_dims) described.components *= length;
    if (field.axes.k) described.levels = placement.storage == codegen::Storage::Rolling ? placement.depth : 0;
  }
  for (const codegen::Touch& touch : codegen::touches_of(routine.kernel)) {
    if (touch.leaves_column() && privates.contains(touch.field)) privates[touch.field].crosses_threads = true;
  }
  return privates;
}

}  // namespace

BlockPlan plan_block(const codegen::Plan& plan, const codegen::Routine& routine, codegen::Shape tile,
                     bool use_shared_memory) {
  if (collapses(routine.kernel.schedule)) return {{1, 1}, {kCollapseThreads, 1}};
  const ir::Extent halo = routine.halo;
  const std::vector<codegen::Sweep>& sweeps = routine.kernel.sweeps;
  BlockPlan block{tile,
                  {tile.width + halo.i_hi - halo.i_lo, tile.height + halo.j_hi - halo.j_lo},
                  describe_privates(plan, routine),
                  sweeps.size() == 1 && sweeps.front().order == ir::Order::Parallel};

  std::int64_t shared_left = use_shared_memory ? kSharedBytes : 0;
  for (auto& [id, field] : block.privates) {
    const std::int64_t elements = field.components * field.levels;
    const std::int64_t bytes =
        codegen::divide_up(elements * block.size() * size_of(plan.program.fields[id].type), 8) * 8;
    if (field.levels == 0) {
      block.splits_levels = false;
    } else if (!field.crosses_threads && elements <= kMostThreadElements) {
      field.memory = Memory::Thread;
    } else if (field.crosses_threads && bytes <= shared_left) {
      field.memory = Memory::Shared;
      shared_left -= bytes;
    }
  }
  return block;
}

}  // namespace plumbline::gpu
