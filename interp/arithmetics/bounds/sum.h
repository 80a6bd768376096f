#pragma once

#include "interp/arithmetics/bounds/interval.h"

namespace plumbline::interp {

/// Bounds a sum of floats that is taken in any order and any grouping.
class UnorderedSum {
 public:
  void add(Interval term);
  [[nodiscard]] Interval result(Rounding rounding) const;

 private:
  [[nodiscard]] Interval finite_result(Rounding rounding) const;

  // Over the terms' finite values: the sums of the ends, and of the parts above and below zero.
  long double lo_ = 0, hi_ = 0, positive_ = 0, negative_ = 0;
  std::int64_t count_ = 0;
  int quantum_ = 2000;  ///< Every end is a multiple of 2 to this power.
  bool points_ = true, negative_zeros_ = true;
  bool may_be_nan_ = false, is_nan_ = false;
  bool may_be_infinite_[2] = {}, is_infinite_[2] = {};  ///< Below zero, and above it.
};

}  // namespace plumbline::interp
