// One parameter as it came back, beside what the oracle knows of it.
#pragma once

#include "verify/judge/rule.h"

namespace plumbline::verify {

/// One that is never written has no `bounds`, and is its own `ieee` result.
struct FieldResult {
  const ir::Field& field;
  ir::FieldId id;
  ir::Grid grid;
  const Array &actual, &ieee;
  const interp::FieldBounds* bounds;

  [[nodiscard]] Point point_at(std::int64_t index) const;
};

/// Nothing if no statement writes the element.
[[nodiscard]] std::optional<Allowed> allowed_at(const interp::FieldBounds& bounds, std::int64_t index);

}  // namespace plumbline::verify
