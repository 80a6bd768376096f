#include "interp/arithmetics/functions.h"

#include "interp/arithmetics/big_float.h"
#include "interp/scalar.h"

namespace plumbline::interp {
namespace {

struct Function {
  long double (*estimate)(long double);
  BigFunction big;
};

/// In the order of `ir::UnaryOp`, from `Sqrt` on.
constexpr Function kFunctions[] = {
    {sqrtl, mpfr_sqrt},    {cbrtl, mpfr_cbrt}, {expl, mpfr_exp},     {logl, mpfr_log},     {log10l, mpfr_log10},
    {tgammal, mpfr_gamma}, {erfl, mpfr_erf},   {erfcl, mpfr_erfc},   {sinl, mpfr_sin},     {cosl, mpfr_cos},
    {tanl, mpfr_tan},      {asinl, mpfr_asin}, {acosl, mpfr_acos},   {atanl, mpfr_atan},   {sinhl, mpfr_sinh},
    {coshl, mpfr_cosh},    {tanhl, mpfr_tanh}, {asinhl, mpfr_asinh}, {acoshl, mpfr_acosh}, {atanhl, mpfr_atanh},
};

const Function& function_of(ir::UnaryOp op) {
  return kFunctions[static_cast<std::size_t>(op) - static_cast<std::size_t>(ir::UnaryOp::Sqrt)];
}

/// `compute(result)` rounds towards zero, and returns 0 if it was exact.
template <class Compute>
double settle(long double estimate, Type type, const Compute& compute) {
  if (std::isnan(estimate)) return kNan;
  const double inner = nearest(estimate * (1 - kEstimateError), type);
  if (inner == nearest(estimate * (1 + kEstimateError), type)) return inner;

  // Rounding to odd, with bits to spare, makes the second rounding right, subnormal results included.
  constexpr mpfr_prec_t kBits = 64;
  BigFloat result(kBits);
  if (compute(result) != 0 && mpfr_min_prec(result) < kBits) {
    mpfr_signbit(result) ? mpfr_nextbelow(result) : mpfr_nextabove(result);
  }
  return result.nearest(type);
}

}  // namespace

BigFunction big_function(ir::UnaryOp op) { return function_of(op).big; }

long double estimate(ir::UnaryOp function, double x) { return function_of(function).estimate(x); }

long double estimate_power(double base, double exponent) {
  // glibc's `powl(-inf, -0x1p63)` is inf. These powers are all 0, 1, infinite or NaN.
  if (base == 0 || !std::isfinite(base)) return std::pow(base, exponent);
  return exponent == 2 ? static_cast<long double>(base) * base : powl(base, exponent);
}

double correctly_rounded(ir::UnaryOp function, Type type, double x) {
  return settle(estimate(function, x), type,
                [&](BigFloat& result) { return big_function(function)(result, BigFloat::of(x), MPFR_RNDZ); });
}

double correctly_rounded_power(Type type, double base, double exponent) {
  return settle(estimate_power(base, exponent), type, [&](BigFloat& result) {
    return mpfr_pow(result, BigFloat::of(base), BigFloat::of(exponent), MPFR_RNDZ);
  });
}

}  // namespace plumbline::interp
