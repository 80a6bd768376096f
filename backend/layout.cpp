#include "backend/layout.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace plumbline::backend {
namespace {

using Lengths = std::vector<std::int64_t>;

constexpr std::int64_t kRowAlignment = 64;  ///< In bytes: a cache line, and the widest vector.
constexpr std::int64_t kLeastFaultingBytes = 1 << 20;

std::int64_t round_up(std::int64_t value, std::int64_t unit) { return (value + unit - 1) / unit * unit; }

/// Where an array's elements lie, counted in elements. Memory is a run of equal rows, each with elements in its middle.
struct Placement {
  Lengths strides;  ///< For each dimension of the array.
  std::int64_t size = 1;
  std::int64_t row = 1, lead = 0, filled = 1;
};

/// The array's dimensions, from the one that varies fastest.
std::vector<std::size_t> dimension_order(const ir::Field& field, std::size_t rank, Layout layout) {
  std::vector<std::size_t> order(rank);
  std::iota(order.begin(), order.end(), 0);
  if (layout == Layout::KFirst) std::reverse(order.begin(), order.end());
  if (layout == Layout::IFirst) {
    const auto data = order.end() - std::ssize(field.data_dims);
    std::reverse(order.begin() + (field.axes.i ? 1 : 0), data);
    std::reverse(data, order.end());
  }
  return order;
}

Placement place(const ir::Field& field, const ir::Argument& argument, Layout layout) {
  const Lengths& shape = argument.array.shape;
  const bool padded = layout == Layout::IFirst && field.axes.i;
  Placement placed{Lengths(shape.size())};
  if (padded) {
    const std::int64_t lanes = kRowAlignment / size_of(field.type);
    placed.lead = (lanes - argument.origin.i % lanes) % lanes;
    placed.filled = shape[0];
    placed.row = round_up(placed.lead + placed.filled, lanes);
  }
  for (const std::size_t dimension : dimension_order(field, shape.size(), layout)) {
    placed.strides[dimension] = placed.size;
    placed.size *= padded && dimension == 0 ? placed.row : shape[dimension];
  }
  if (!padded) placed.row = placed.filled = placed.size;
  return placed;
}

/// Calls `visit` with the index of each element in C order, and its index in memory.
template <class Visit>
void for_each_element(const Array& array, const Placement& placed, Visit visit) {
  const Lengths& shape = array.shape;
  const std::int64_t length = shape.empty() ? 1 : shape.back(), stride = shape.empty() ? 0 : placed.strides.back();
  Lengths index(shape.size());
  for (std::int64_t dense = 0, start = placed.lead, size = array.size(); dense < size;) {
    for (std::int64_t n = 0; n < length; ++n) visit(dense++, start + n * stride);
    for (std::int64_t dimension = std::ssize(shape) - 2; dimension >= 0; --dimension) {
      start += placed.strides[dimension];
      if (++index[dimension] < shape[dimension]) break;
      start -= shape[dimension] * placed.strides[dimension];
      index[dimension] = 0;
    }
  }
}

/// A signalling NaN, so that a stray read spoils a result and any arithmetic changes it. Each array has its own, or a
/// stray copy from one guard zone to another would not show. No byte is 0 or 1.
std::array<std::byte, 4> canary_for(Type type, ir::FieldId id) {
  const std::uint32_t word = (type == Type::Float32 ? 0x7FA4A502 : 0x7FF4A502) + id % 250;
  std::array<std::byte, 4> bytes{};
  std::memcpy(bytes.data(), &word, sizeof word);
  return bytes;
}

}  // namespace

struct SharedFrame::Slot {
  Slot(const ir::Field& of, ir::FieldId id, const ir::Argument& given, Layout layout, Sharing sharing)
      : field(&of), argument(&given), placed(place(of, given, layout)), canary(canary_for(of.type, id)) {
    const std::int64_t page = sysconf(_SC_PAGESIZE), bytes = placed.size * size_of(of.type);
    // Arrays that start at the same place in their pages contend for the same sets of the caches.
    const std::int64_t stagger = static_cast<std::int64_t>(id) * 11 * kRowAlignment % page;
    const std::int64_t open = round_up(bytes + stagger, page) + 2 * page,
                       faulting = std::max(open, kLeastFaultingBytes);
    const std::int64_t total = open + 2 * faulting;
    void* whole = mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (whole == MAP_FAILED) refuse(bytes);
    mapping = std::shared_ptr<void>(whole, [total](void* start) { munmap(start, total); });
    zone = {static_cast<std::byte*>(whole) + faulting, static_cast<std::size_t>(open)};
    const int flags = (sharing == Sharing::Shared ? MAP_SHARED : MAP_PRIVATE) | MAP_ANONYMOUS | MAP_FIXED;
    if (mmap(zone.data(), open, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) refuse(bytes);
    if (sharing == Sharing::Private) madvise(zone.data(), open, MADV_HUGEPAGE);
    memory = zone.subspan(page + stagger, bytes);
  }

  [[noreturn]] void refuse(std::int64_t bytes) const {
    throw InputError({field->pos, fmt::format("there is no memory for the {} bytes of `{}`", bytes, field->name),
                      "use a smaller domain", "out-of-memory"});
  }

  [[nodiscard]] ir::View view() const {
    const ir::Index3 strides = ir::from_axes(field->axes, placed.strides), origin = argument->origin;
    return {memory, placed.lead + origin.i * strides.i + origin.j * strides.j + origin.k * strides.k, strides,
            Lengths(placed.strides.end() - std::ssize(field->data_dims), placed.strides.end())};
  }

  /// Calls `visit` with each byte of `zone` that belongs to no element, and the canary's byte for it.
  template <class Visit>
  void for_each_guard_byte(Visit visit) const {
    const std::int64_t size = size_of(field->type);
    std::int64_t at = 0;
    const auto up_to = [&](std::int64_t end) {
      for (; at < end; ++at) visit(zone[at], canary[at % canary.size()]);
    };
    for (std::int64_t row = 0; row < placed.size; row += placed.row) {
      up_to(memory.data() - zone.data() + (row + placed.lead) * size);
      at += placed.filled * size;
    }
    up_to(std::ssize(zone));
  }

  void copy_in() const {
    for_each_guard_byte([](std::byte& byte, std::byte wanted) { byte = wanted; });
    const std::byte* from = argument->array.bytes.data();
    with_native_type(field->type, [&]<class T>(T) {
      for_each_element(argument->array, placed, [&](std::int64_t dense, std::int64_t laid) {
        std::memcpy(memory.data() + laid * sizeof(T), from + dense * sizeof(T), sizeof(T));
      });
    });
  }

  [[nodiscard]] Array copy_out() const {
    Array array = Array::zeros(field->type, argument->array.shape);
    std::byte* to = array.bytes.data();
    with_native_type(field->type, [&]<class T>(T) {
      for_each_element(array, placed, [&](std::int64_t dense, std::int64_t laid) {
        std::memcpy(to + dense * sizeof(T), memory.data() + laid * sizeof(T), sizeof(T));
      });
    });
    return array;
  }

  [[nodiscard]] std::optional<std::string> trespass() const {
    const std::int64_t size = size_of(field->type);
    std::int64_t count = 0, first = 0, last = -1;
    for_each_guard_byte([&](const std::byte& byte, std::byte wanted) {
      if (byte == wanted) return;
      const std::int64_t element = (&byte - zone.data()) / size;
      if (element != last && count++ == 0) first = element - (memory.data() - zone.data()) / size;
      last = element;
    });
    if (count == 0) return std::nullopt;
    const std::int64_t end = placed.size - placed.row + placed.lead + placed.filled;
    const std::string where = first < placed.lead ? fmt::format("{} before its start", placed.lead - first)
                              : first >= end      ? fmt::format("{} past its end", first - end + 1)
                                                  : "in the padding between two of its rows along I";
    return fmt::format("it wrote {} element{} outside the array `{}`, {}{}", count, count == 1 ? "" : "s", field->name,
                       count == 1 ? "" : "the first ", where);
  }

  const ir::Field* field;
  const ir::Argument* argument;
  Placement placed;
  std::array<std::byte, 4> canary;
  std::shared_ptr<void> mapping;
  std::span<std::byte> zone;    ///< All that does not fault.
  std::span<std::byte> memory;  ///< The rows.
};

SharedFrame::SharedFrame(const ir::Program& program, const ir::Call& call, Layout layout, Sharing sharing)
    : frame_{call.domain, {}} {
  const std::vector<std::optional<ir::Halo>> halos = ir::compute_halos(program);
  for (ir::FieldId id = 0; id < halos.size(); ++id) {
    const ir::Field& field = program.fields[id];
    const ir::View unused{{}, 0, {}, Lengths(field.data_dims.size())};
    frame_.views.push_back(halos[id] ? slots_.emplace_back(field, id, call.arguments[id], layout, sharing).view()
                                     : unused);
  }
  reset();
}

SharedFrame::SharedFrame(SharedFrame&&) noexcept = default;
SharedFrame::~SharedFrame() = default;

void SharedFrame::reset() {
  for (const Slot& slot : slots_) slot.copy_in();
}

void SharedFrame::assign(const SharedFrame& other) {
  for (std::size_t n = 0; n < slots_.size(); ++n) std::ranges::copy(other.slots_[n].zone, slots_[n].zone.begin());
}

Arrays SharedFrame::arrays() const {
  Arrays arrays;
  for (const Slot& slot : slots_) arrays[slot.field->name] = slot.copy_out();
  return arrays;
}

std::vector<std::string> SharedFrame::trespasses() const {
  std::vector<std::string> sentences;
  for (const Slot& slot : slots_) {
    if (std::optional<std::string> sentence = slot.trespass()) sentences.push_back(std::move(*sentence));
  }
  return sentences;
}

}  // namespace plumbline::backend
