// Lays a call out in memory that a worker process shares, with guards that show a write outside an array.
#pragma once

#include <array>
#include <memory>

#include "ir/frame.h"

namespace plumbline::backend {

enum class Layout : std::uint8_t {
  IFirst,   ///< I is contiguous, then K, J and the data dimensions. Rows are padded, and point 0 of each is aligned.
  KFirst,   ///< NumPy's C order.
  Fortran,  ///< NumPy's Fortran order.
};

inline constexpr std::array kLayouts{Layout::IFirst, Layout::KFirst, Layout::Fortran};

constexpr std::string_view name_of(Layout layout) {
  constexpr std::string_view names[] = {"ifirst", "kfirst", "fortran"};
  return names[static_cast<std::size_t>(layout)];
}

/// Whether every field with an I axis is contiguous along it.
constexpr bool has_unit_stride(Layout layout) { return layout != Layout::KFirst; }

/// A copy of a call's arrays that outlives a crash of the process that works on it. Around each array lie a zone of
/// canaries and then pages that fault. `program` and `call` must outlive it.
class SharedFrame {
 public:
  /// Shared memory gets no huge pages, so timed runs work on a private copy, which does, as NumPy's arrays do.
  enum class Sharing : std::uint8_t { Shared, Private };

  /// Throws `InputError` if there is not enough memory.
  SharedFrame(const ir::Program& program, const ir::Call& call, Layout layout, Sharing sharing = Sharing::Shared);
  SharedFrame(SharedFrame&&) noexcept;
  ~SharedFrame();

  [[nodiscard]] const ir::Frame& frame() const { return frame_; }

  /// Copies the call's arrays in again.
  void reset();

  /// Takes the arrays and guard zones of `other`, which has the same call and layout.
  void assign(const SharedFrame& other);

  /// Each parameter that the program uses, inputs too, as it is now.
  [[nodiscard]] Arrays arrays() const;

  /// A sentence for each array whose padding or guard zones have changed.
  [[nodiscard]] std::vector<std::string> trespasses() const;

 private:
  struct Slot;
  std::vector<Slot> slots_;
  ir::Frame frame_;
};

}  // namespace plumbline::backend
