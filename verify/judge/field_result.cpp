#include "verify/judge/field_result.h"

#include <cstring>

#include "verify/judge/numbers.h"

namespace plumbline::verify {

Point FieldResult::point_at(std::int64_t index) const {
  const std::int64_t size = size_of(field.type);
  return {field.type, number_at(actual, index), number_at(ieee, index),
          std::memcmp(&actual.bytes[index * size], &ieee.bytes[index * size], size) == 0,
          bounds ? allowed_at(*bounds, index) : std::nullopt};
}

std::optional<Allowed> allowed_at(const interp::FieldBounds& bounds, std::int64_t index) {
  using enum interp::FieldBounds::Flag;
  const std::uint8_t flags = bounds.flags[index];
  if ((flags & kWritten) == 0) return std::nullopt;
  return Allowed{number_at(bounds.lo, index), number_at(bounds.hi, index), (flags & kMayBeNan) != 0,
                 (flags & kFloat32) != 0, (flags & kUndecided) != 0};
}

}  // namespace plumbline::verify
