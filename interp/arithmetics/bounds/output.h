#pragma once

#include "interp/arithmetics/bounds/arithmetic.h"

namespace plumbline::interp {

/// Makes `x` the bounds of one element of a parameter.
inline void set_bounds(FieldBounds& bounds, std::int64_t index, const Bounded& x) {
  const Type type = bounds.lo.type;
  const bool real = is_float(type);
  set_element(bounds.lo, index, real ? Scalar{.real = x.real.lo} : Scalar{.integer = x.integer.lo});
  set_element(bounds.hi, index, real ? Scalar{.real = x.real.hi} : Scalar{.integer = x.integer.hi});

  const bool anything = real ? x.real.lo == -kInfinity && x.real.hi == kInfinity : x.integer == range_of(type);
  bounds.flags[index] = FieldBounds::kWritten | (real && x.real.nan ? FieldBounds::kMayBeNan : 0) |
                        (x.float32 ? FieldBounds::kFloat32 : 0) | (anything ? FieldBounds::kUndecided : 0);
}

}  // namespace plumbline::interp
