// The liberties that one witness takes.
#pragma once

#include "interp/policy.h"

namespace plumbline::interp {

struct Manner {
  /// Of 256 inexact results, so many go to the neighbour further from zero and so many to the nearer. The rest round
  /// to nearest.
  int outwards = 0, inwards = 0;
  /// Of 256 additions, so many take a product on that side unrounded. If both could, the left one is.
  int fuses_left = 0, fuses_right = 0;
  /// Sums stay unrounded for the next sum too, as in a wider type, or where other algebra cancels `x + c - c`.
  bool keeps_sums_wide = false;
  int library_restraint = 0;  ///< A library function moves by its stated error over this; if 0, not at all.
  bool rearranges = false;    ///< Under `port`: operands move too, and subnormals are flushed.
  std::int64_t step = 0;      ///< By how many ulp they move.
  /// Equal computations may differ from place to place, as between a vector loop and its remainder.
  bool varies_by_place = false;
  /// A sum keeps so many partial sums, and goes on to the next after `run` terms.
  std::int64_t lanes = 1, run = 1;
  Choices choices{Remainder::Divisor, NanOperand::Either};
  std::uint64_t seed = 0;
};

[[nodiscard]] Manner manner_of(int witness, const ErrorModel& model);

/// Spreads each bit of both over all bits.
constexpr std::uint64_t mixed(std::uint64_t a, std::uint64_t b) {
  std::uint64_t x = (a ^ b) * 0x9e3779b97f4a7c15 + (a >> 29);
  x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
  return x ^ x >> 32;
}

}  // namespace plumbline::interp
