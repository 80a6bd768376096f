#pragma once

#define MPFR_USE_NO_MACRO  // Its macros would not take a `BigFloat`.
#include <mpfr.h>

#include "ir/expr.h"

namespace plumbline::interp {

/// Owns an MPFR number, for calls that name their precision and their direction of rounding.
class BigFloat {
 public:
  explicit BigFloat(mpfr_prec_t precision) { mpfr_init2(value_, precision); }
  BigFloat(const BigFloat& other) : BigFloat(mpfr_get_prec(other)) { mpfr_set(value_, other, MPFR_RNDN); }
  BigFloat& operator=(BigFloat other) {
    mpfr_swap(value_, other.value_);
    return *this;
  }
  ~BigFloat() { mpfr_clear(value_); }

  [[nodiscard]] static BigFloat of(double value) {
    BigFloat number(53);
    mpfr_set_d(number, value, MPFR_RNDN);
    return number;
  }

  operator mpfr_ptr() { return value_; }
  operator mpfr_srcptr() const { return value_; }

  [[nodiscard]] double nearest(Type type) const {
    return type == Type::Float32 ? mpfr_get_flt(value_, MPFR_RNDN) : mpfr_get_d(value_, MPFR_RNDN);
  }

 private:
  mpfr_t value_;
};

using BigFunction = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

/// For `Sqrt` and the library functions.
[[nodiscard]] BigFunction big_function(ir::UnaryOp op);

}  // namespace plumbline::interp
