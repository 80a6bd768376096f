#pragma once

#include "verify/judge.h"

namespace plumbline::verify {

/// One parameter, as it came back. One that is never written has no `bounds`, and is its own `ieee` result.
struct FieldResult {
  const ir::Field& field;
  ir::FieldId id;
  const ir::Array &actual, &ieee;
  const interp::FieldBounds* bounds;
};

/// Adds the field's points to `judgement`, and a report if any is wrong or undecided. `sampled`, unless it is empty,
/// says which columns to judge, and `loose` gains those with a loose point. Both count columns in I, J order.
void judge_field(const FieldResult& result, const ir::Call& call, const Criteria& criteria,
                 const std::vector<bool>& sampled, std::vector<bool>& loose, Judgement& judgement);

}  // namespace plumbline::verify
