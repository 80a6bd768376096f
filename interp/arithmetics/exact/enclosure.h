// Real numbers that are known only to lie between two MPFR numbers.
#pragma once

#include "interp/arithmetics/big_float.h"

namespace plumbline::interp {

/// Throws the `Fault` which says that more precision is needed to tell `what`.
[[noreturn]] void throw_unresolved(std::string_view what);
inline constexpr std::string_view kUnresolved = "unresolved";  ///< That fault's rule.

/// Unless it is a point, it stands for a finite number: an infinite end only means that MPFR overflowed.
struct Enclosure {
  BigFloat lo, hi;

  explicit Enclosure(mpfr_prec_t precision) : lo(precision), hi(precision) {}

  [[nodiscard]] mpfr_prec_t precision() const { return mpfr_get_prec(lo); }
  [[nodiscard]] bool is_point() const { return mpfr_equal_p(lo, hi) || (mpfr_nan_p(lo) && mpfr_nan_p(hi)); }
  [[nodiscard]] bool has_zero() const { return mpfr_sgn(lo) <= 0 && mpfr_sgn(hi) >= 0; }
};

[[nodiscard]] Enclosure negate(const Enclosure& x);
[[nodiscard]] Enclosure absolute(const Enclosure& x);
/// From `Floor` to `RoundAway`.
[[nodiscard]] Enclosure to_whole(ir::UnaryOp op, const Enclosure& x);
/// `Sqrt` or a library function.
[[nodiscard]] Enclosure apply(ir::UnaryOp function, const Enclosure& x);
/// `Add`, `Multiply`, `Divide`, `Power`, `Min` or `Max`.
[[nodiscard]] Enclosure apply(ir::BinaryOp op, const Enclosure& a, const Enclosure& b);

}  // namespace plumbline::interp
