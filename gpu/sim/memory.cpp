#include "gpu/sim/memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "gpu/launch_limits.h"
#include "gpu/sim/host_source.h"

namespace plumbline::gpu::sim {
namespace {

int slot_shift_for(const Job& job) {
  std::uint64_t largest = 1 << 20;
  for (const Buffer& buffer : job.buffers) largest = std::max<std::uint64_t>(largest, buffer.bytes);
  return std::min(static_cast<int>(std::bit_width(largest)) + 3, 48);
}

void fill_with(Poison poison, std::span<std::byte> value) {
  // Each word has its meaning as a float and, repeated, as a double. A single byte is most often a bool.
  constexpr std::uint32_t words[] = {0x7ffda5a5, 0x7f7f7f7f, 0xfefefefe};
  constexpr std::uint8_t bytes[] = {0x01, 0x00, 0xfe};
  const auto which = static_cast<std::size_t>(poison);
  for (std::size_t n = 0; n < value.size(); ++n) {
    value[n] = static_cast<std::byte>(value.size() == 1 ? bytes[which] : words[which] >> (n % 4 * 8));
  }
}

/// Such as "element 12 of shared `tile`", counting in elements of the access's size.
std::string place(const std::string& name, bool shared, std::ptrdiff_t offset, std::size_t size) {
  const auto step = static_cast<std::ptrdiff_t>(size);
  const bool whole = offset % step == 0;
  return fmt::format("{} {} of {}`{}`", whole ? "element" : "byte", whole ? offset / step : offset,
                     shared ? "shared " : "", name);
}

}  // namespace

std::string coordinates(std::int64_t number, const Dim3& size) {
  return fmt::format("({}, {}, {})", number % size.x, number / size.x % size.y, number / size.x / size.y);
}

Memory::Memory(const Job& job, const LoadedModule& module, Poison poison)
    : module_(module),
      poison_(poison),
      buffer_count_(job.buffers.size()),
      slot_shift_(slot_shift_for(job)),
      slots_(std::max<std::size_t>(buffer_count_, 1) << slot_shift_) {
  for (const Buffer& buffer : job.buffers) {
    const auto bytes = slots_.open((2 * areas_.size() + 1) << (slot_shift_ - 1), buffer.bytes);
    std::copy(buffer.host.begin(), buffer.host.end(), bytes.begin());
    areas_.push_back({.name = buffer.name, .bytes = bytes, .initialised = !buffer.host.empty()});
  }
  for (const SharedArray& array : module.shared_arrays()) {
    areas_.push_back({.name = array.name, .bytes = array.bytes, .shared = true});
  }
}

std::int64_t Memory::address_of(const Pointer& pointer) const {
  return reinterpret_cast<std::int64_t>(areas_[pointer.buffer].bytes.data()) + pointer.byte_offset;
}

void Memory::begin_launch(const Launch& launch) {
  launch_ = &launch;
  launch_phase_ = ++phase_;
  blocks_.clear();
  shared_bytes_ = 0;
}

void Memory::begin_block(std::int64_t block) {
  block_phase_ = ++phase_;
  blocks_.emplace_back(phase_, block);
}

std::string Memory::running_thread() const {
  return fmt::format("in `{}`, thread {} of block {}", launch_->kernel, coordinates(thread_, launch_->block),
                     coordinates(blocks_.back().second, launch_->grid));
}

bool Memory::access(std::byte* address, std::size_t size, Access kind) {
  const bool writes = kind != Access::Read && kind != Access::CopyFrom;
  // A store is announced before it is made, and a copy announces its store before its load.
  if (rewrite_ && (writes || holds(rewrite_->bytes, address, 1)) && !settle_rewrite()) return false;

  Area* area = area_near(address);
  if (area == nullptr || !holds(area->bytes, address, size)) return access_outside(area, address, size, writes);
  const auto offset = static_cast<std::size_t>(address - area->bytes.data());
  if (kind != Access::CopyFrom && kind != Access::CopyTo && (offset & (size - 1)) != 0) {
    return fail(fmt::format("makes a misaligned access of {} bytes to {}", size,
                            place(area->name, area->shared, address - area->bytes.data(), size)));
  }
  if (area->shared && area->last_launch != launch_phase_ && !count_shared(*area)) return false;

  const std::span<Cell> cells = cells_of(*area, offset, size);
  const std::size_t cell_size = std::size_t{1} << area->cell_shift;
  for (std::size_t n = 0; n < cells.size(); ++n) {
    const std::span<std::byte> bytes(address + n * cell_size, cell_size);
    if ((!writes || kind == Access::Atomic) && !read(*area, bytes, cells[n], kind)) return false;
    if (writes && !write(*area, bytes, cells[n], kind)) return false;
  }
  return true;
}

Memory::Area* Memory::area_near(const std::byte* address) {
  if (holds(slots_.all(), address, 1)) {
    return buffer_count_ == 0 ? nullptr : &areas_[(address - slots_.all().data()) >> slot_shift_];
  }
  constexpr std::size_t margin = kSharedAlignment / 8;
  for (std::size_t n = areas_.size(); n-- > buffer_count_;) {
    const std::span<std::byte> bytes = areas_[n].bytes;
    if (holds({bytes.data() - margin, bytes.size() + 2 * margin}, address, 1)) return &areas_[n];
  }
  return nullptr;
}

bool Memory::access_outside(const Area* near, const std::byte* address, std::size_t size, bool writes) {
  for (const std::span<std::byte> constants : module_.constants()) {
    if (!writes && holds(constants, address, size)) return true;
  }
  const char* verb = writes ? "writes" : "reads";
  if (near == nullptr) return fail(fmt::format("{} out of range, far from any array", verb));
  return fail(fmt::format("{} out of range: {}, which has {}", verb,
                          place(near->name, near->shared, address - near->bytes.data(), size),
                          near->bytes.size() / size));
}

bool Memory::count_shared(Area& area) {
  area.last_launch = launch_phase_;
  shared_bytes_ += std::ssize(area.bytes);
  return shared_bytes_ <= kMaxStaticSharedBytes ||
         fail(fmt::format("uses `{}`, which brings its shared memory to {} bytes; a device refuses more than {}",
                          area.name, shared_bytes_, kMaxStaticSharedBytes));
}

std::span<Memory::Cell> Memory::cells_of(Area& area, std::size_t offset, std::size_t size) {
  const int shift = std::min(area.cell_shift, std::countr_zero(offset | size));
  if (area.cells.empty() || shift < area.cell_shift) {
    std::vector<Cell> finer((area.bytes.size() >> shift) + 1);
    for (std::size_t n = 0; !area.cells.empty() && n < finer.size(); ++n) {
      finer[n] = area.cells[n >> (area.cell_shift - shift)];
    }
    area.cells = std::move(finer);
    area.cell_shift = shift;
  }
  return std::span(area.cells).subspan(offset >> shift, size >> shift);
}

bool Memory::races_with(const Stamp& stamp, const Area& area) const {
  if (stamp.phase == phase_) return stamp.thread != thread_;
  return !area.shared && stamp.phase >= launch_phase_ && stamp.phase < block_phase_;
}

/// Adds the running thread to a stamp that stands for several accesses. Another block's races with the most, so stays.
void Memory::join(Stamp& stamp, const Area& area) const {
  if (!races_with(stamp, area)) {
    stamp = {phase_, thread_};
  } else if (stamp.phase == phase_) {
    stamp.thread = kSeveralThreads;
  }
}

bool Memory::read(Area& area, std::span<std::byte> bytes, Cell& cell, Access kind) {
  if (!area.initialised && cell.write.phase < (area.shared ? block_phase_ : 1)) {
    fill_with(poison_, bytes);
    if (!std::exchange(area.reported_undefined, true)) {
      undefined_reads_.push_back(
          fmt::format("{} reads uninitialised {}", running_thread(),
                      place(area.name, area.shared, bytes.data() - area.bytes.data(), bytes.size())));
    }
  }
  if (kind == Access::Atomic) return true;
  if (races_with(cell.write, area) && !cell.write.repeated) return race("reads", area, bytes, cell.write, "writes");
  join(cell.read, area);
  return true;
}

bool Memory::write(Area& area, std::span<std::byte> bytes, Cell& cell, Access kind) {
  const bool atomic = kind == Access::Atomic;
  const bool contested = races_with(cell.write, area);
  if (contested && kind == Access::Write && !cell.write.atomic) {
    if (!rewrite_) rewrite_ = {&area, bytes.first(0), {}, cell.write};
    std::copy(bytes.begin(), bytes.end(), rewrite_->before.begin() + std::ssize(rewrite_->bytes));
    rewrite_->bytes = {rewrite_->bytes.data(), rewrite_->bytes.size() + bytes.size()};
  } else if (contested && !(atomic && cell.write.atomic)) {
    return race("writes", area, bytes, cell.write, "writes");
  } else if (races_with(cell.read, area)) {
    return race("writes", area, bytes, cell.read, atomic ? "uses without an atomic" : "reads");
  }
  // This block's plain store is about to be forgotten, and other blocks' atomics race with it as with a read.
  if (atomic && !cell.write.atomic && cell.write.phase >= block_phase_ && cell.read.phase < cell.write.phase) {
    cell.read = cell.write;
  }
  join(cell.write, area);
  cell.write.atomic = atomic;
  cell.write.repeated = contested && !atomic;
  return true;
}

bool Memory::settle_rewrite() {
  const Rewrite rewrite = *std::exchange(rewrite_, std::nullopt);
  return std::equal(rewrite.bytes.begin(), rewrite.bytes.end(), rewrite.before.begin()) ||
         race("writes", *rewrite.area, rewrite.bytes, rewrite.other, "gives another value");
}

bool Memory::race(const char* verb, const Area& area, std::span<std::byte> bytes, const Stamp& other,
                  const char* other_verb) {
  const std::string what = place(area.name, area.shared, bytes.data() - area.bytes.data(), bytes.size());
  const std::string who =
      other.thread == kSeveralThreads ? "another thread" : "thread " + coordinates(other.thread, launch_->block);
  if (other.phase == phase_) {
    return fail(fmt::format("{} {}, which {} {} with no barrier between them: a race within the block", verb, what, who,
                            other_verb));
  }
  const auto block = std::find_if(blocks_.rbegin(), blocks_.rend(), [&](auto b) { return b.first <= other.phase; });
  return fail(fmt::format("{} {}, which {} of block {} {} in the same launch: a race between blocks", verb, what, who,
                          coordinates(block->second, launch_->grid), other_verb));
}

bool Memory::fail(std::string fault) {
  fault_ = std::move(fault);
  return false;
}

void Memory::poison(std::span<std::byte> value, const std::string& source) {
  fill_with(poison_, value);
  if (std::find(undefined_sources_.begin(), undefined_sources_.end(), source) != undefined_sources_.end()) return;
  undefined_sources_.push_back(source);
  undefined_reads_.push_back(fmt::format("{} reads {}", running_thread(), source));
}

}  // namespace plumbline::gpu::sim
