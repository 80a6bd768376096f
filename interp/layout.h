// Which elements of its field a view names at present.
#pragma once

#include <span>

#include "interp/binding.h"

namespace plumbline::interp {

/// The most that a view may have, as in Fortran 2008.
inline constexpr std::size_t kMaxRank = 15;

struct Layout {
  struct Dimension {
    std::int64_t lower, extent, stride;

    [[nodiscard]] bool holds(std::int64_t subscript) const { return subscript >= lower && subscript < lower + extent; }
  };
  static constexpr std::int64_t kPastTheEnd = -1;

  bool exists = false;
  std::int64_t first = 0;
  std::vector<Dimension> dimensions;
  /// If set, `first` and the strides count the elements of this one in Fortran's order, and not those of the field.
  const Layout* within = nullptr;
  std::int64_t size = 0;
  const Layout* whole = nullptr;  ///< That of the field's own view, unless it is that itself.
  /// If rounding decides a single subscript of a section: each `first` that it may have, less `first` itself.
  std::vector<std::int64_t> shifts;
  bool may_stray = false;  ///< That subscript may also be out of range.

  /// The component that lies `first` and some strides in, or `kPastTheEnd`.
  [[nodiscard]] std::int64_t component_at(std::int64_t offset) const { return within ? within->nth(offset) : offset; }
  /// The component of the element that has `count` before it in Fortran's order, or `kPastTheEnd`.
  [[nodiscard]] std::int64_t nth(std::int64_t count) const;
  /// Those of all the elements with subscripts in these ranges, which are cut to the bounds.
  [[nodiscard]] std::vector<std::int64_t> components_in(std::span<const IntegerRange> subscripts) const;
  /// Those that a component has in the field's own view.
  [[nodiscard]] std::vector<std::int64_t> subscripts_of(std::int64_t component) const;
  /// Takes any of those subscripts on a dimension of its parent.
  void add_doubt(const Dimension& along, IntegerRange subscripts);
};

/// Elements that lie one after another in Fortran's order. Throws `InputError` at `pos` if they are too many.
[[nodiscard]] Layout dense_layout(std::span<const IntegerRange> bounds, const SourcePos& pos);

/// All of an array, whose elements lie in C order.
[[nodiscard]] Layout layout_of(const Array& array, std::span<const IntegerRange> bounds);

}  // namespace plumbline::interp
