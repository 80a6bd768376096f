// All that dependence analysis knows of a stage: what it reads and writes, and where.
#pragma once

#include "codegen/plan.h"

namespace plumbline::codegen {

/// A read or a write. Branches, regions and data indices are ignored, so it may not happen.
struct Touch {
  ir::FieldId field = 0;
  bool writes = false;
  ir::Offset offset;
  bool any_level = false;  ///< The level is known only at run time.

  [[nodiscard]] bool leaves_column() const { return offset.i != 0 || offset.j != 0; }
  [[nodiscard]] bool leaves_level() const { return offset.k != 0 || any_level; }
  bool operator==(const Touch&) const = default;
};

[[nodiscard]] std::vector<Touch> touches_of(const ir::Body& body);
[[nodiscard]] std::vector<Touch> touches_of(const Kernel& kernel);

[[nodiscard]] bool holds_loop(const ir::Body& body);

constexpr ir::Bound operator+(ir::Bound bound, int levels) { return {bound.from_end, bound.offset + levels}; }

/// Whether `a <= b` in every call.
[[nodiscard]] bool never_above(const Plan& plan, ir::Bound a, ir::Bound b);

/// Whether in every call the two have no level in common.
[[nodiscard]] bool disjoint(const Plan& plan, ir::Interval a, ir::Interval b);

}  // namespace plumbline::codegen
