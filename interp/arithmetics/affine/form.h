// A float as a linear function of unknown errors, which other floats may share.
#pragma once

#include <span>

#include "interp/arithmetics/bounds/interval.h"

namespace plumbline::interp {

/// The sum of the terms, each a weight times an unknown between -1 and 1, and of some number in `rest`.
/// An unknown has one value throughout a run. The number in `rest` may differ each time that the float is used.
struct AffineForm {
  struct Term {
    std::uint64_t unknown;
    double weight;
  };

  std::vector<Term> terms;  ///< In the order of their unknowns.
  Interval rest;

  /// An upper bound on the sum of the weights' magnitudes.
  [[nodiscard]] double spread() const;
  [[nodiscard]] Interval range() const;
};

/// One operand of a function, for the mean value theorem.
struct Operand {
  const AffineForm* form;  ///< Null if nothing is known but `range`.
  Interval range;          ///< Finite.
  double centre;           ///< In `range`.
  Interval slope;          ///< Holds the function's derivative in this operand, all over the operands' ranges.
  double slack = 0;        ///< How far from its form the function may take it to be.
};

/// The form of a function's result. `at_centres` holds its true value at the centres, and a backend's result is
/// within `error` of the true one. If a bound overflows, `rest` is not finite.
[[nodiscard]] AffineForm linearised(Interval at_centres, std::span<const Operand> operands, double error);

/// Turns the width of `rest` into a term of its own, whose `unknown` is above all others. Then `rest` reaches `error`
/// to each side. The smallest terms are merged into the new one, so that the form stays short.
[[nodiscard]] AffineForm with_own_unknown(AffineForm form, std::uint64_t unknown, double error);

// Real arithmetic on intervals, rounded outwards.

inline constexpr Rounding kOutward{Type::Float64, true};
inline Interval operator+(Interval a, Interval b) { return add(a, b, kOutward); }
inline Interval operator-(Interval a, Interval b) { return add(a, negate(b), kOutward); }
inline Interval operator*(Interval a, Interval b) { return multiply(a, b, kOutward); }
inline Interval operator/(Interval a, Interval b) { return divide(a, b, kOutward); }

inline Interval either_side(double radius) { return {-radius, radius, false}; }
inline double centre_of(Interval x) { return std::clamp(x.lo / 2 + x.hi / 2, x.lo, x.hi); }

}  // namespace plumbline::interp
