// How the points of a row go into vectors.
#pragma once

#include "codegen/plan.h"

namespace plumbline::cpu {

/// The points that run at a time fill one vector of a stage's narrowest values.
struct Lanes {
  std::int64_t narrowest_bytes = 8;
  int least = 1;

  [[nodiscard]] bool fit_one_vector(Type type) const { return least == 1 && size_of(type) <= narrowest_bytes; }
};

[[nodiscard]] Lanes lanes_of(const codegen::Plan& plan, const codegen::Stage& stage);

/// Whether running a point twice does no harm: it overwrites nothing that it reads.
[[nodiscard]] bool may_repeat(const codegen::Plan& plan, const codegen::Stage& stage);

[[nodiscard]] bool calls_library(const ir::Stmt& stmt);

/// The arrays whose element at the point itself a stage surely writes.
[[nodiscard]] std::vector<ir::FieldId> stored_at_centre(const codegen::Plan& plan, const codegen::Stage& stage);

}  // namespace plumbline::cpu
