#include "gpu/emit/launches.h"

namespace plumbline::gpu {
namespace {

using codegen::divide_up;

/// Enough work for a thread to repay working out its place, and few enough levels to fill a device on a small grid.
constexpr std::int64_t kLevelsInChunk = 8;
constexpr std::int64_t kMostChunks = 65'535;

class JobBuilder {
 public:
  JobBuilder(const Mapping& mapping, const ir::Frame& frame) : mapping_(mapping), frame_(frame) {
    for (ir::FieldId id = 0; id < frame.views.size(); ++id) {
      const std::span<std::byte> memory = frame.views[id].memory;
      if (!memory.empty()) job_.buffers[buffer_for(id, std::ssize(memory))].host = memory;
    }
    for (const codegen::Invocation& invocation :
         codegen::invocations_of(mapping.plan, mapping.routines, frame.domain)) {
      add_launch(invocation);
    }
  }

  [[nodiscard]] Job take() { return std::move(job_); }

 private:
  std::size_t buffer_for(ir::FieldId id, std::int64_t bytes) {
    const auto [entry, is_new] = buffers_.try_emplace(id, job_.buffers.size());
    if (is_new) job_.buffers.push_back({mapping_.plan.program.fields[id].name, bytes});
    return entry->second;
  }

  void add_launch(const codegen::Invocation& invocation) {
    const codegen::Routine& routine = mapping_.routines[invocation.routine];
    const BlockPlan& block = mapping_.blocks[invocation.routine];
    const std::int64_t levels = invocation.k.size();
    const std::int64_t chunk = block.splits_levels ? std::max(kLevelsInChunk, divide_up(levels, kMostChunks)) : levels;

    std::int64_t across = divide_up(invocation.i.size(), block.tile.width);
    Dim3 grid{across * divide_up(invocation.j.size(), block.tile.height), divide_up(levels, chunk)};
    if (collapses(routine.kernel.schedule)) {
      across = grid.x;
      grid = {across * levels};
    }

    const ir::Index3 domain = frame_.domain;
    Launch launch{routine.name,
                  grid,
                  {block.size()},
                  {domain.i, domain.j, domain.k, across, invocation.k.first, invocation.k.last, chunk}};
    const bool has_table = has_stride_table(mapping_, invocation.routine);
    std::vector<std::int64_t> table;
    for (const ir::FieldId id : routine.fields) {
      if (block.privates.contains(id)) {
        pass_private(launch, id, block);
        continue;
      }
      for (const std::int64_t stride : pass_global(launch, id)) {
        has_table ? table.push_back(stride) : launch.arguments.push_back(stride);
      }
    }
    if (has_table) launch.arguments.emplace_back(Pointer{table_for(invocation.routine, std::move(table))});
    job_.launches.push_back(std::move(launch));
  }

  /// A routine's strides are the same in each of its launches.
  std::size_t table_for(std::size_t routine, std::vector<std::int64_t> strides) {
    const auto [entry, is_new] = tables_.try_emplace(routine, job_.buffers.size());
    if (is_new) {
      const auto owner = std::make_shared<std::vector<std::int64_t>>(std::move(strides));
      const std::span<std::byte> bytes = std::as_writable_bytes(std::span(*owner));
      job_.buffers.push_back({"strides", std::ssize(bytes), bytes, owner});
    }
    return entry->second;
  }

  /// Passes its address, and returns its strides.
  std::vector<std::int64_t> pass_global(Launch& launch, ir::FieldId id) {
    const codegen::Plan& plan = mapping_.plan;
    const codegen::Layout layout = id < frame_.views.size() ? codegen::layout_of(frame_.views[id])
                                                            : codegen::temporary_layout(plan, id, frame_.domain);
    const std::int64_t size = size_of(plan.program.fields[id].type);
    launch.arguments.emplace_back(Pointer{buffer_for(id, layout.size * size), layout.origin * size});
    return codegen::stride_values(plan, id, mapping_.unit_stride, layout);
  }

  void pass_private(Launch& launch, ir::FieldId id, const BlockPlan& block) {
    const PrivateField& own = block.privates.at(id);
    if (own.memory != Memory::Scratch) return;
    const std::int64_t spare = mapping_.plan.placements[id].spare_levels;
    const std::int64_t levels = own.levels == 0 ? frame_.domain.k + 2 * spare : own.levels;
    const std::int64_t elements = launch.grid.x * launch.grid.y * block.size() * levels * own.components;
    launch.arguments.emplace_back(Pointer{buffer_for(id, elements * size_of(mapping_.plan.program.fields[id].type))});
  }

  const Mapping& mapping_;
  const ir::Frame& frame_;
  Job job_;
  std::map<ir::FieldId, std::size_t> buffers_;
  std::map<std::size_t, std::size_t> tables_;  ///< By routine.
};

}  // namespace

Job make_job(const Mapping& mapping, const ir::Frame& frame) { return JobBuilder(mapping, frame).take(); }

}  // namespace plumbline::gpu
