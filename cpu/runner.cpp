#include "cpu/runner.h"

#include <memory>

#include "backend/threads.h"

namespace plumbline::cpu {
namespace {

using codegen::divide_up;

/// Below this many points, waking the threads costs more than they save.
constexpr std::int64_t kPointsWorthThreads = 32'768;

/// Aligned room in `memory` for an array. New memory reads as NaN or -1, so that a missed write shows.
std::byte* room_in(std::vector<std::byte>& memory, const codegen::Layout& layout, Type type) {
  constexpr std::size_t kAlignment = 64;
  const std::size_t bytes = layout.size * size_of(type);
  if (memory.size() < bytes + kAlignment) memory.assign(bytes + kAlignment, std::byte{0xff});
  void* start = memory.data();
  std::size_t space = memory.size();
  return static_cast<std::byte*>(std::align(kAlignment, bytes, start, space));
}

/// The arguments of one thread's calls to one routine.
class ArgumentList {
 public:
  ArgumentList(ir::Index3 domain, codegen::Range levels, bool streams)
      : values_{domain.i, domain.j, domain.k, 0, 0, 0, 0, levels.first, levels.last, streams} {}

  void add(const std::byte* start, const codegen::Layout& layout, Type type, const codegen::Placement& placement,
           const std::vector<std::int64_t>& strides) {
    const std::int64_t size = size_of(type), address = reinterpret_cast<std::intptr_t>(start) + layout.origin * size;
    if (placement.storage != codegen::Storage::Global) {
      followers_.push_back(
          {values_.size(), address, layout.strides.i * size, placement.rows > 0 ? 0 : layout.strides.j * size});
    }
    values_.push_back(address);
    values_.insert(values_.end(), strides.begin(), strides.end());
  }

  /// A private array's address is shifted, so that the code indexes it as it does a global one.
  const std::int64_t* for_tile(codegen::Range i, codegen::Range j) {
    values_[3] = i.first, values_[4] = i.last, values_[5] = j.first, values_[6] = j.last;
    for (const Follower& array : followers_) {
      values_[array.slot] = array.address - i.first * array.bytes_along_i - j.first * array.bytes_along_j;
    }
    return values_.data();
  }

 private:
  struct Follower {
    std::size_t slot;
    std::int64_t address, bytes_along_i, bytes_along_j;
  };
  std::vector<std::int64_t> values_;
  std::vector<Follower> followers_;
};

codegen::Range part_of(codegen::Range whole, std::int64_t length, std::int64_t index) {
  const std::int64_t first = whole.first + index * length;
  return {first, std::min(first + length, whole.last)};
}

}  // namespace

Runner::Runner(codegen::Plan plan, std::vector<codegen::Routine> routines, backend::SharedObject code,
               const backend::Settings& settings, bool unit_stride)
    : plan_(std::move(plan)),
      routines_(std::move(routines)),
      code_(std::move(code)),
      tile_(settings.at("tile")),
      threads_(settings.at("threads")),
      stream_(settings.at("stream")),
      unit_stride_(unit_stride),
      scratch_(plan_.placements.size()) {
  for (const codegen::Routine& routine : routines_) {
    entries_.push_back(reinterpret_cast<Entry*>(code_.symbol(routine.name)));
    footprints_.emplace_back(plan_, routine);
  }
}

void Runner::run(const ir::Frame& frame) {
  const std::vector<Array> globals = place_global_fields(frame);
  for (const codegen::Invocation& invocation : codegen::invocations_of(plan_, routines_, frame.domain)) {
    invoke(invocation, frame.domain, globals);
  }
}

std::vector<Runner::Array> Runner::place_global_fields(const ir::Frame& frame) {
  std::vector<Array> arrays(plan_.placements.size());
  for (const codegen::Routine& routine : routines_) {
    for (const ir::FieldId id : routine.fields) {
      if (id < frame.views.size()) {
        arrays[id] = {frame.views[id].memory.data(), codegen::layout_of(frame.views[id])};
      } else if (plan_.placements[id].storage == codegen::Storage::Global) {
        const codegen::Layout layout = codegen::temporary_layout(plan_, id, frame.domain);
        arrays[id] = {room_in(scratch_[id], layout, plan_.program.fields[id].type), layout};
      }
    }
  }
  return arrays;
}

codegen::Shape Runner::tile_shape(const codegen::Invocation& invocation, int threads) const {
  if (tile_ == "off") return {invocation.i.size(), invocation.j.size()};
  return tile_ == "auto" ? footprints_[invocation.routine].tile_for(invocation, threads) : codegen::parse_shape(tile_);
}

void Runner::invoke(const codegen::Invocation& invocation, ir::Index3 domain, const std::vector<Array>& globals) const {
  const codegen::Routine& routine = routines_[invocation.routine];
  const bool large = domain.i * domain.j * invocation.k.size() >= kPointsWorthThreads;
  const bool threaded = tile_ != "off" && (threads_ == "always" || (threads_ == "on" && large));
  const bool streams = stream_ == "always" || footprints_[invocation.routine].outgrows_caches(invocation);

  const backend::ThreadWork work = [&](int thread, int threads) {
    const codegen::Shape tile = tile_shape(invocation, threads);
    const std::int64_t across = divide_up(invocation.i.size(), tile.width);
    const std::int64_t tiles = across * divide_up(invocation.j.size(), tile.height);
    thread_local std::vector<std::vector<std::byte>> own_memory;
    own_memory.resize(std::max(own_memory.size(), routine.fields.size()));
    ArgumentList arguments(domain, invocation.k, streams);
    for (std::size_t n = 0; n < routine.fields.size(); ++n) {
      const ir::FieldId id = routine.fields[n];
      const Type type = plan_.program.fields[id].type;
      Array array = globals[id];
      if (plan_.placements[id].storage != codegen::Storage::Global) {
        array.layout = codegen::temporary_layout(plan_, id, {tile.width, tile.height, domain.k});
        array.start = room_in(own_memory[n], array.layout, type);
      }
      arguments.add(array.start, array.layout, type, plan_.placements[id],
                    codegen::stride_values(plan_, id, unit_stride_, array.layout));
    }
    for (std::int64_t t = tiles * thread / threads; t < tiles * (thread + 1) / threads; ++t) {
      entries_[invocation.routine](arguments.for_tile(part_of(invocation.i, tile.width, t % across),
                                                      part_of(invocation.j, tile.height, t / across)));
    }
  };
  threaded ? backend::on_all_threads(work) : work(0, 1);
}

}  // namespace plumbline::cpu
