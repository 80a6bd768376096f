#include "gpu/emit/source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "codegen/emit/loop_nest.h"
#include "codegen/lower.h"
#include "codegen/touch.h"
#include "gpu/job.h"

namespace plumbline::gpu {
namespace {

class SourceWriter final : public codegen::LoopNestWriter {
 public:
  explicit SourceWriter(const Mapping& mapping) : LoopNestWriter(mapping.plan, mapping.unit_stride) {
    for (std::size_t r = 0; r < mapping.routines.size(); ++r) {
      block_ = &mapping.blocks[r];
      has_table_ = has_stride_table(mapping, r);
      write_kernel(mapping.routines[r]);
    }
  }

  std::string source() {
    return "#define double_from_bits(bits) __longlong_as_double(i64(bits##LL))\n"
           "#define float_from_bits(bits) __int_as_float(int(bits))\n"
           "#define to_float32(x) float(x)\n"
           "#define truncated(T, x) T(x)\n" +
           expressions().helper_definitions("static __device__ inline") + text();
  }

 private:
  [[nodiscard]] const PrivateField* private_field(ir::FieldId id) const {
    const auto found = block_->privates.find(id);
    return found == block_->privates.end() ? nullptr : &found->second;
  }

  void write_kernel(const codegen::Routine& routine) {
    line("");
    line(fmt::format("extern \"C\" __global__ void __launch_bounds__({}) {}(", block_->size(), routine.name));
    open(fmt::format("    {})", fmt::join(parameters_of(routine), ",\n    ")));
    if (has_table_) load_strides(routine);
    if (collapses(routine.kernel.schedule)) {
      write_collapse(routine.kernel);
    } else {
      locate_thread(routine);
      for (const auto& [id, storage] : block_->privates) declare_private(id, storage);
      for (const codegen::Sweep& sweep : routine.kernel.sweeps) write(sweep);
    }
    close();
  }

  /// Memory that passes between threads is not `__restrict__`, lest a load be moved across a barrier.
  std::vector<std::string> parameters_of(const codegen::Routine& routine) {
    std::vector<std::string> parameters{"i64 ni, i64 nj, i64 nk, i64 across, i64 bottom, i64 top, i64 chunk"};
    for (std::size_t n = 0; n < routine.fields.size(); ++n) {
      const ir::FieldId id = routine.fields[n];
      const std::string_view type = codegen::memory_type(field(id).type);
      if (const PrivateField* own = private_field(id)) {
        if (own->memory == Memory::Scratch) parameters.push_back(fmt::format("{}* {}", type, name(id)));
        continue;
      }
      parameters.push_back(fmt::format("{}{}* __restrict__ {}", routine.writes[n] ? "" : "const ", type, name(id)));
      if (has_table_) continue;
      for (const std::string& stride : stride_names(plan(), id, unit_stride())) parameters.back() += ", i64 " + stride;
    }
    if (has_table_) parameters.emplace_back("const i64* __restrict__ strides");
    return parameters;
  }

  void load_strides(const codegen::Routine& routine) {
    int slot = 0;
    for (const ir::FieldId id : routine.fields) {
      if (private_field(id)) continue;
      for (const std::string& stride : stride_names(plan(), id, unit_stride())) {
        line(fmt::format("const i64 {} = strides[{}];", stride, slot++));
      }
    }
  }

  void locate_thread(const codegen::Routine& routine) {
    const ir::Extent cover = routine.cover, halo = routine.halo;
    const auto [width, height] = block_->tile;
    expressions().helper("lesser");
    line(fmt::format("const i64 i0 = {} + i64(blockIdx.x % unsigned(across)) * {}, i1 = lesser(i0 + {}, {});",
                     cover.i_lo, width, width, plus("ni", cover.i_hi)));
    line(fmt::format("const i64 j0 = {} + i64(blockIdx.x / unsigned(across)) * {}, j1 = lesser(j0 + {}, {});",
                     cover.j_lo, height, height, plus("nj", cover.j_hi)));
    line("const i64 k0 = bottom + blockIdx.y * chunk, k1 = lesser(k0 + chunk, top);");
    line("const int thread = threadIdx.x;");
    line(fmt::format("const i64 i = {0} + thread % {2}, j = {1} + thread / {2};", plus("i0", halo.i_lo),
                     plus("j0", halo.j_lo), block_->threads.width));
  }

  void declare_private(ir::FieldId id, const PrivateField& own) {
    const std::string_view type = codegen::memory_type(field(id).type);
    if (own.memory == Memory::Thread) {
      line(fmt::format("{} {}[{}] = {{}};", type, name(id), own.levels * own.components));
    } else if (own.memory == Memory::Shared) {
      line(fmt::format("__shared__ {} {}[{}];", type, name(id), own.levels * own.components * block_->size()));
    } else {
      const std::int64_t spare = plan().placements[id].spare_levels;
      const std::string levels = own.levels == 0 ? plus("nk", 2 * spare) : std::to_string(own.levels);
      const std::string first_level = plus("(i64(blockIdx.y) * gridDim.x + blockIdx.x) * " + levels, spare);
      line(fmt::format("{} += {} * {};", name(id), first_level, own.components * block_->size()));
    }
  }

  /// A private field is indexed by level, then by component, then by thread.
  std::string element(const ir::Access& access) override {
    const PrivateField* own = private_field(access.field);
    if (!own) return LoopNestWriter::element(access);

    const ir::Field& declared = field(access.field);
    std::string index = "0";
    if (declared.axes.k)
      index = own->memory == Memory::Thread ? std::to_string(std::abs(access.offset.k)) : level(access);
    for (std::size_t d = 0; d < access.indices.size(); ++d) {
      index = fmt::format("(i64({}) * {} + {})", index, declared.data_dims[d], expressions().text(*access.indices[d]));
    }
    if (own->memory != Memory::Thread) {
      const std::string neighbour = plus("thread", access.offset.j * block_->threads.width + access.offset.i);
      index = index == "0" ? neighbour : fmt::format("i64({}) * {} + {}", index, block_->size(), neighbour);
    }
    return fmt::format("{}[{}]", name(access.field), index);
  }

  void write_level(const codegen::Sweep& sweep) override {
    for (const codegen::Stage& stage : sweep.stages) write_on_its_levels(sweep, stage, [&] { write_points(stage); });
    write_end_of_level(sweep);
  }

  void write_points(const codegen::Stage& stage) {
    const Span is = span_along_i(stage), js = span_along_j(stage);
    open(fmt::format("if (i >= {} && i < {} && j >= {} && j < {})", is.first, is.last, js.first, js.last));
    declare_registers(stage.body);
    write(stage.body);
    close();
    if (needs_barrier_after(stage)) line("__syncthreads();");
  }

  /// After a write, so that neighbours see it; after a read of a neighbour, so that the next write waits for it.
  [[nodiscard]] bool needs_barrier_after(const codegen::Stage& stage) const {
    const std::vector<codegen::Touch> touches = codegen::touches_of(stage.body);
    return std::any_of(touches.begin(), touches.end(), [&](const codegen::Touch& touch) {
      const PrivateField* own = private_field(touch.field);
      return own && own->crosses_threads && (touch.writes || touch.leaves_column());
    });
  }

  void write_end_of_level(const codegen::Sweep& sweep) {
    std::set<ir::FieldId> touched;
    for (const codegen::Touch& touch : codegen::touches_of(codegen::Kernel{.sweeps = {sweep}}))
      touched.insert(touch.field);
    for (const auto& [id, own] : block_->privates) {
      if (own.memory != Memory::Thread || !touched.contains(id)) continue;
      for (std::int64_t slot = own.levels * own.components - 1; slot >= own.components; --slot) {
        line(fmt::format("{0}[{1}] = {0}[{2}];", name(id), slot, slot - own.components));
      }
    }
  }

  /// Threads stride along the axis, each warp joins its totals by shuffling, and one thread joins those of the warps.
  void write_collapse(const codegen::Kernel& kernel) {
    const codegen::Collapse parts = codegen::collapse_of(kernel);
    const bool along_i = kernel.schedule == codegen::Schedule::CollapseI;
    const std::string total = name(parts.total), item = name(parts.item);
    const Type type = field(parts.total).type;

    line(fmt::format("__shared__ {} warps[{}];", codegen::value_type(type), kCollapseThreads / kWarpThreads));
    line(fmt::format("const i64 {} = blockIdx.x % across, k = bottom + blockIdx.x / across;", along_i ? "j" : "i"));
    declare_registers({parts.combine});
    write(*parts.start);
    open(fmt::format("for (i64 {0} = threadIdx.x; {0} < n{0}; {0} += {1})", along_i ? "i" : "j", kCollapseThreads));
    write({parts.load, parts.combine});
    close();

    open(fmt::format("for (int distance = {}; distance > 0; distance /= 2)", kWarpThreads / 2));
    line(fmt::format("{} = __shfl_down_sync(0xffffffffU, {}({}), distance);", item,
                     codegen::value_type(promote(type, Type::Int32)), total));
    write(*parts.combine);
    close();
    line(fmt::format("if (threadIdx.x % {0} == 0) warps[threadIdx.x / {0}] = {1};", kWarpThreads, total));
    line("__syncthreads();");

    open("if (threadIdx.x == 0)");
    open(fmt::format("for (int warp = 1; warp < {}; ++warp)", kCollapseThreads / kWarpThreads));
    line(fmt::format("{} = warps[warp];", item));
    write(*parts.combine);
    close();
    write(*parts.store);
    close();
  }

  const BlockPlan* block_ = nullptr;
  bool has_table_ = false;
};

}  // namespace

std::size_t count_arguments(const Mapping& mapping, std::size_t routine, bool with_strides) {
  const std::map<ir::FieldId, PrivateField>& privates = mapping.blocks[routine].privates;
  std::size_t count = 7;  // From `ni` to `chunk`.
  for (const ir::FieldId id : mapping.routines[routine].fields) {
    if (!privates.contains(id)) {
      count += 1 + (with_strides ? codegen::stride_names(mapping.plan, id, mapping.unit_stride).size() : 0);
    } else if (privates.at(id).memory == Memory::Scratch) {
      ++count;
    }
  }
  return count;
}

bool has_stride_table(const Mapping& mapping, std::size_t routine) {
  return count_arguments(mapping, routine, true) > kMaxArguments;
}

std::string write_source(const Mapping& mapping) { return SourceWriter(mapping).source(); }

}  // namespace plumbline::gpu
