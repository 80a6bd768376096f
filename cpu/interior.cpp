#include "cpu/interior.h"

#include <algorithm>
#include <utility>

#include "ir/build.h"
#include "ir/walk.h"

namespace plumbline::cpu {
namespace {

/// The rim runs point by point, so a bound that lies further in is tested everywhere instead.
constexpr int kWidestRim = 8;

/// Moves the interior past `bound`, if that is near its edge, and then says whether the interior lies above it.
std::optional<bool> lies_above(std::optional<ir::Bound>& bound, ir::Span& interior) {
  if (!bound || (bound->from_end ? -bound->offset : bound->offset) > kWidestRim) return std::nullopt;
  const ir::Bound passed = *std::exchange(bound, std::nullopt);
  if (passed.from_end) {
    interior.end = std::min(interior.end.value_or(passed), passed);
  } else {
    interior.start = std::max(interior.start.value_or(passed), passed);
  }
  return !passed.from_end;
}

/// Takes out of `span` the bounds that are settled in the interior. False if it has no point there.
bool reaches(ir::Span& span, ir::Span& interior) {
  const bool has_started = lies_above(span.start, interior).value_or(true);
  return has_started && !lies_above(span.end, interior).value_or(false);
}

ir::Body within(const ir::Body& body, Interior& interior) {
  ir::Body kept;
  const auto inner = [&](const ir::Body& nested) { return within(nested, interior); };
  for (const ir::StmtRef& stmt : body) {
    const auto* region = std::get_if<ir::Region>(&stmt->node);
    if (!region) {
      kept.push_back(ir::map_parts(*stmt, std::identity(), inner));
      continue;
    }
    ir::Region rest = *region;
    if (!reaches(rest.i, interior.i) || !reaches(rest.j, interior.j)) continue;
    rest.body = inner(rest.body);
    if (rest.i.start || rest.i.end || rest.j.start || rest.j.end) {
      kept.push_back(ir::make_stmt(std::move(rest)));
    } else {
      kept.insert(kept.end(), rest.body.begin(), rest.body.end());
    }
  }
  return kept;
}

}  // namespace

std::optional<Interior> interior_of(const codegen::Stage& stage) {
  Interior interior{stage};
  interior.stage.body = within(stage.body, interior);
  if (interior.i.start || interior.i.end || interior.j.start || interior.j.end) return interior;
  return std::nullopt;
}

}  // namespace plumbline::cpu
