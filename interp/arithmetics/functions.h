// The true values of the library functions.
#pragma once

#include <limits>

#include "ir/expr.h"

namespace plumbline::interp {

constexpr bool is_library_function(ir::UnaryOp op) { return op >= ir::UnaryOp::Cbrt; }

/// How far off an estimate may be, relative to itself. glibc's worst `long double` function here errs by 5 ulp.
inline constexpr long double kEstimateError = 16 * std::numeric_limits<long double>::epsilon();

/// In `long double`, which on x86-64 has 11 bits to spare.
[[nodiscard]] long double estimate(ir::UnaryOp function, double x);
[[nodiscard]] long double estimate_power(double base, double exponent);

/// From the estimate where that settles it, and otherwise from MPFR.
[[nodiscard]] double correctly_rounded(ir::UnaryOp function, Type type, double x);
[[nodiscard]] double correctly_rounded_power(Type type, double base, double exponent);

}  // namespace plumbline::interp
