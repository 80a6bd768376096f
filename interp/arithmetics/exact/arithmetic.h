#pragma once

#include <memory>

#include "interp/arithmetic.h"

namespace plumbline::interp {

/// A rational that is not zero, or an enclosure.
struct BigReal;

struct ExactNumber {
  Scalar machine;  ///< The value, unless `big` is set. NaN, the infinities and the signed zeros are always here.
  std::shared_ptr<const BigReal> big;
};

/// The arithmetic `exact`, at one precision. Nothing rounds but conversions to a narrower type, and nothing overflows.
/// What the precision does not settle throws a `Fault` whose rule is `kUnresolved`.
class ExactArithmetic : public CertainArithmetic<ExactArithmetic, ExactNumber> {
 public:
  using Number = ExactNumber;
  static constexpr std::int64_t kCells = 1 << 15;

  explicit ExactArithmetic(std::int64_t precision) : precision_(precision) {}

  static Number number(Scalar value, Type) { return {value}; }
  static IntegerRange range(const Number& x) { return {x.machine.integer, x.machine.integer}; }

  [[nodiscard]] Number cast(const Number& x, Type from, Type to) const;
  [[nodiscard]] Number unary(ir::UnaryOp op, Type type, const Number& x) const;
  [[nodiscard]] Number binary(ir::BinaryOp op, Type type, const Number& a, const Number& b) const;

  /// The nearest value of `type`. From 2,048 bits on, a zero whose sign is still unknown counts as 0.0.
  [[nodiscard]] Scalar rounded(const Number& x, Type type) const;

 private:
  std::int64_t precision_;
};

}  // namespace plumbline::interp
