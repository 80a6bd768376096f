// Gathers further evidence on the points that their bounds do not settle.
#pragma once

#include "verify/judge/field_result.h"
#include "verify/judge/judge.h"

namespace plumbline::verify {

struct OpenPoint {
  const FieldResult* result;
  std::int64_t index;
  Appeal appeal;

  [[nodiscard]] ir::Element element() const { return {result->id, index}; }
  [[nodiscard]] Point point() const { return result->point_at(index); }
};

/// Fills in the appeals of `points`, which are in the order of their fields and indices. Each costly run covers only
/// the columns of the points that are still open, and what it finds for one point never depends on the others.
void hear_appeals(const Judge& judge, const Criteria& criteria, std::span<OpenPoint> points);

}  // namespace plumbline::verify
