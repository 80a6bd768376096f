// Transposes and slices of arrays.
#pragma once

#include "data/array.h"

namespace plumbline::data {

/// Axis `n` of the result is axis `order[n]` of `array`. Those that `order` leaves out have length 1.
[[nodiscard]] Array transposed(const Array& array, const std::vector<std::size_t>& order);

/// The block of that which has `shape`, from `start` on.
[[nodiscard]] Array window(const Array& array, const std::vector<std::size_t>& order,
                           const std::vector<std::int64_t>& start, const std::vector<std::int64_t>& shape);

/// `array`, whose elements lie in Fortran order.
[[nodiscard]] Array in_c_order(Array array);

}  // namespace plumbline::data
