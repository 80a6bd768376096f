// Proves that a float is the same however a backend rearranges the sums and products that make it.
#pragma once

#include "interp/scalar.h"

namespace plumbline::interp {

/// Multiplied out, an expression is a sum of terms. Each is a multiple of 2^`quantum`, and their magnitudes add up to
/// at most `mass` such units. While `mass` fits the significand, no grouping of the terms or factors can round.
struct Grain {
  float mass;
  std::int16_t quantum;
  std::int16_t reach;  ///< No partial product lies further than this many binades from 1.
};

/// The exponent of the lowest bit of `x`, which is finite and not zero.
[[nodiscard]] int quantum_of(double x);

/// For a finite value that is taken as it is.
[[nodiscard]] Grain grain_of(double x);
[[nodiscard]] Grain grain_of_sum(Grain a, Grain b);
[[nodiscard]] Grain grain_of_product(Grain a, Grain b);

/// Whether nothing can round, overflow or be subnormal in `type`.
[[nodiscard]] bool is_exact(Grain grain, Type type);

}  // namespace plumbline::interp
