// Sources:
// - glibc: the round-to-nearest entries of `sysdeps/x86_64/fpu/libm-test-ulps`, scalar and vector. They are only the
//   largest errors that its tests have met, so no figure here is below 4, the accuracy that libmvec is built to, and
//   `erfc` and `tgamma` take 9, the most that the manual ("Errors in Math Functions") says its tests let pass.
// - CUDA: the CUDA C++ Programming Guide, "Mathematical Functions", the tables of standard functions. Where two
//   editions differ (`asinf`, `acosf`, `powf`, `tgammaf`) the larger figure stands.
// - NumPy: measured by `tests/libraries/measure.py`. It stays within glibc's figures, but takes `erfc` and `gamma` from
//   SciPy, which computes them in float64.
// - Julia: twice the worst that the same script meets in each family of functions. `erf`, `erfc` and `gamma` are
// glibc's.
#include "interp/arithmetics/libm.h"

#include <algorithm>
#include <cmath>

namespace plumbline::interp {
namespace {

struct Errors {
  int glibc, cuda_float32, cuda_float64, julia;
};

/// In the order of `ir::UnaryOp`.
constexpr Errors kFunctions[] = {
    {4, 1, 1, 2},    // cbrt
    {4, 2, 1, 2},    // exp
    {4, 1, 1, 2},    // log
    {4, 2, 1, 2},    // log10
    {9, 11, 10, 9},  // gamma
    {4, 2, 2, 4},    // erf
    {9, 4, 5, 9},    // erfc
    {4, 2, 2, 2},    // sin
    {4, 2, 2, 2},    // cos
    {4, 4, 2, 2},    // tan
    {4, 4, 2, 2},    // asin
    {4, 3, 2, 2},    // acos
    {4, 2, 2, 2},    // atan
    {4, 3, 2, 4},    // sinh
    {4, 2, 1, 4},    // cosh
    {4, 2, 1, 4},    // tanh
    {4, 3, 3, 4},    // asinh
    {4, 4, 3, 4},    // acosh
    {4, 3, 2, 4},    // atanh
};
constexpr Errors kPower{4, 8, 2, 4};

int error_in(Errors errors, Libm libm, Type type) {
  const int cuda = type == Type::Float32 ? errors.cuda_float32 : errors.cuda_float64;
  switch (libm) {
    case Libm::Julia: return errors.julia;
    case Libm::Glibc:
    case Libm::Numpy: return errors.glibc;
    case Libm::Cuda: return cuda;
    case Libm::Conservative: break;
  }
  return 2 * std::max(errors.glibc, cuda);
}

bool may_be_scipy(Libm libm, Type type) {
  return type == Type::Float64 && (libm == Libm::Numpy || libm == Libm::Conservative);
}

/// From here on SciPy's `erfc` is 0, and below that its `gamma`.
constexpr double kScipyErfcEnd = 26.64, kScipyGammaEnd = -170.6;

int scipy_error(ir::UnaryOp function, double greatest) {
  if (function != ir::UnaryOp::Erfc) return function == ir::UnaryOp::Gamma ? 16 : 0;
  // It rounds `x * x`, whose error `exp` then multiplies.
  const double x = greatest > 0 ? std::min(greatest, kScipyErfcEnd) : 0;
  return 20 + static_cast<int>(x * x);
}

}  // namespace

int library_error(Libm libm, ir::UnaryOp function, Type type, double greatest) {
  const int listed = error_in(kFunctions[static_cast<int>(function) - static_cast<int>(ir::UnaryOp::Cbrt)], libm, type);
  return may_be_scipy(libm, type) ? std::max(listed, scipy_error(function, greatest)) : listed;
}

bool may_underflow_early(Libm libm, ir::UnaryOp function, Type type, double least, double greatest) {
  return may_be_scipy(libm, type) && ((function == ir::UnaryOp::Erfc && greatest > kScipyErfcEnd) ||
                                      (function == ir::UnaryOp::Gamma && least < kScipyGammaEnd));
}

int power_error(Libm libm, Type type) { return error_in(kPower, libm, type); }

}  // namespace plumbline::interp
