// The functions that a plan becomes, and the calls that run it. The generated code and its caller both follow this.
#pragma once

#include "codegen/plan.h"
#include "ir/frame.h"

namespace plumbline::codegen {

/// One generated function: a kernel, or one stage of a kernel that runs by levels.
struct Routine {
  std::string name;
  Kernel kernel;
  std::size_t origin = 0;           ///< The plan's kernel that it comes from.
  std::vector<ir::FieldId> fields;  ///< Those that it touches, but for registers.
  std::vector<bool> writes;         ///< By position in `fields`.
  ir::Extent cover;                 ///< Its tiles cover the domain widened by this.
  ir::Extent halo;                  ///< All that a tile computes or keeps lies within the tile widened by this.
};

[[nodiscard]] std::vector<Routine> routines_of(const Plan& plan);

/// The whole numbers from `first` up to, but not including, `last`.
struct Range {
  std::int64_t first = 0, last = 0;
  [[nodiscard]] std::int64_t size() const { return last - first; }
};

/// One call of a routine, on all its tiles. It ends before the next starts.
struct Invocation {
  std::size_t routine = 0;
  Range i, j, k;  ///< A collapsed or missing axis has the one position 0.
};

/// What to call, in order. None is empty.
[[nodiscard]] std::vector<Invocation> invocations_of(const Plan& plan, const std::vector<Routine>& routines,
                                                     ir::Index3 domain);

/// Where a field's elements lie, in elements from the start of its memory. Strides are 0 on missing axes.
struct Layout {
  std::int64_t origin = 0;
  ir::Index3 strides;
  std::vector<std::int64_t> data_strides;
  std::int64_t size = 0;
};

[[nodiscard]] Layout layout_of(const ir::View& view);

/// For a temporary that covers `points`, widened by its box. I is contiguous, and point 0 of each row lies at a
/// multiple of 64 bytes.
[[nodiscard]] Layout temporary_layout(const Plan& plan, ir::FieldId id, ir::Index3 points);

/// The names of the strides that generated code is given for a field. `unit_stride` is the promise on parameters.
[[nodiscard]] std::vector<std::string> stride_names(const Plan& plan, ir::FieldId id, bool unit_stride);

/// Their values.
[[nodiscard]] std::vector<std::int64_t> stride_values(const Plan& plan, ir::FieldId id, bool unit_stride,
                                                      const Layout& layout);

/// Whether generated code is given a stride along I for this field.
[[nodiscard]] bool has_i_stride(const ir::Field& field, bool unit_stride);

constexpr std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

/// A tile's or a block's size.
struct Shape {
  std::int64_t width = 0, height = 0;
};

/// From a switch's value, as in `32x8`.
[[nodiscard]] Shape parse_shape(const std::string& text);

}  // namespace plumbline::codegen
