#include "interp/arithmetics/bounds/sum.h"

#include "interp/arithmetics/bounds/grain.h"

namespace plumbline::interp {

void UnorderedSum::add(Interval term) {
  may_be_nan_ |= term.nan;
  is_nan_ |= !term.has_numbers();
  if (is_nan_) return;
  may_be_infinite_[0] |= term.lo == -kInfinity, is_infinite_[0] |= term.hi == -kInfinity;
  may_be_infinite_[1] |= term.hi == kInfinity, is_infinite_[1] |= term.lo == kInfinity;
  negative_zeros_ &= term.holds(-0.0);
  points_ &= term.lo == term.hi;
  ++count_;

  if (std::isfinite(term.lo)) lo_ += term.lo, negative_ += std::max(-term.lo, 0.0);
  if (std::isfinite(term.hi)) hi_ += term.hi, positive_ += std::max(term.hi, 0.0);
  // Where one end is infinite, the other still counts in the error on its own side.
  if (term.lo > 0 && std::isfinite(term.lo) && std::isinf(term.hi)) positive_ += term.lo;
  if (term.hi < 0 && std::isfinite(term.hi) && std::isinf(term.lo)) negative_ -= term.hi;
  if (std::isfinite(term.lo) && term.lo != 0) quantum_ = std::min(quantum_, quantum_of(term.lo));
}

Interval UnorderedSum::result(Rounding rounding) const {
  if (is_nan_ || (is_infinite_[0] && is_infinite_[1])) return Interval::only_nan();
  Interval sum = finite_result(rounding);
  if (may_be_infinite_[0]) sum.lo = -kInfinity;
  if (may_be_infinite_[1]) sum.hi = kInfinity;
  sum.nan = may_be_nan_ || (sum.lo == -kInfinity && sum.hi == kInfinity);
  if (is_infinite_[0]) sum.hi = -kInfinity;
  if (is_infinite_[1]) sum.lo = kInfinity;
  // Zeros that are all negative add up to 0.0 from a start of 0.0, and to -0.0 from the first term.
  if (negative_zeros_ && count_ > 0) sum = hull(sum, {-0.0, 0.0, false});
  return sum;
}

Interval UnorderedSum::finite_result(Rounding rounding) const {
  const Format format = format_of(rounding.type);
  // No partial sum is larger than all the terms of one sign.
  const long double largest = std::max(positive_, negative_);
  if (points_ && largest <= format.largest && largest <= std::ldexp(1.0L, quantum_ + format.digits)) {
    return Interval::of(static_cast<double>(lo_));
  }

  // Jeannerod and Rump (2013): n roundings to nearest, in any order, err by at most n u times the sum of magnitudes.
  // With FMA the first term may round too, and may underflow. The last part of `unit` covers double rounding
  // and the error of the sums that are kept here.
  const auto roundings = static_cast<long double>(rounding.outward ? count_ : count_ - 1);
  const long double unit =
      std::ldexp(1.0L, -format.digits) * (1 + 0x1p-10) + std::numeric_limits<long double>::epsilon();
  const long double error = roundings * (unit * (positive_ + negative_) + (rounding.outward ? format.least : 0));
  return {negative_ + error > format.largest ? -kInfinity : round_down(lo_ - error, rounding.type),
          positive_ + error > format.largest ? kInfinity : round_up(hi_ + error, rounding.type), false};
}

}  // namespace plumbline::interp
