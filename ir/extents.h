#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "ir/program.h"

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
  std::vector<std::optional<Extent>> fields;
};

[[nodiscard]] Extents compute_extents(const Program& program);

}  // namespace plumbline::ir
