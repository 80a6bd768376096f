#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "ir/walk.h"

namespace plumbline::ir {

/// A box of horizontal offsets, ends included. A rectangle widened by it starts `i_lo` later and ends `i_hi` later.
struct Extent {
  int i_lo = 0, i_hi = 0, j_lo = 0, j_hi = 0;
  bool operator==(const Extent&) const = default;
};

constexpr Extent hull(Extent a, Extent b) {
  return {std::min(a.i_lo, b.i_lo), std::max(a.i_hi, b.i_hi), std::min(a.j_lo, b.j_lo), std::max(a.j_hi, b.j_hi)};
}

constexpr Extent shifted(Extent e, Offset by) { return {e.i_lo + by.i, e.i_hi + by.i, e.j_lo + by.j, e.j_hi + by.j}; }

/// How far beyond the domain each statement runs and each field is touched.
struct Extents {
  /// By computation, block and top-level statement: it runs on the domain widened by this, which holds offset zero.
  std::vector<std::vector<std::vector<Extent>>> statements;
  /// By field: all its reads and writes lie within the domain widened by this. A temporary's holds offset zero; a
  /// parameter's need not. It is zero on axes that the field lacks, and empty if the field is never touched.
  /// Regions are judged as on a wide domain, as GT4Py does. On one so narrow that a region at one edge reaches past the
  /// other, a parameter may be read beyond its extent, though within its array; `check_call` refuses all else.
  std::vector<std::optional<Extent>> fields;
};

/// No access may lie further than this from the domain.
inline constexpr int kMaxExtent = 1'000'000;

/// Throws `InputError` past `kMaxExtent`.
[[nodiscard]] Extents compute_extents(const Program& program);

/// What `use` adds to its field's extent, in a statement that runs on the domain widened by `range`.
[[nodiscard]] Extent reach_of(const Program& program, const Use& use, Extent range);

/// A read or a write, and the points at which its top-level statement runs.
struct PlacedUse {
  Use use;
  const Stmt* statement = nullptr;
  Interval interval;
  Extent range;
};

/// Every read and write in `program`, in order. They point into it.
[[nodiscard]] std::vector<PlacedUse> placed_uses(const Program& program, const Extents& extents);

}  // namespace plumbline::ir
