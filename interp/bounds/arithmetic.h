#pragma once

#include "interp/arithmetic.h"
#include "interp/bounds/grain.h"
#include "interp/bounds/sum.h"
#include "interp/bounds/widening.h"

namespace plumbline::interp {

/// What a compiler sees in a float, and so may fuse or rearrange.
enum class Form : std::uint8_t { Plain, Sum, Product, MultiplyAdd };

/// All the values that a correct backend may have in one place.
struct Bounded {
  union {
    Interval real;
    IntegerRange integer;
  };
  Grain grain;         ///< Under `fast`, of a float that is a finite point.
  std::uint32_t link;  ///< In the `WideningLog`, if there is one.
  bool float32;        ///< A float32 took part.
  Form form;
};

/// The arithmetic `bounds`. Under `fast`, a float is either provably exact or anything.
class BoundsArithmetic : public Heedless<Bounded> {
 public:
  using Number = Bounded;
  static constexpr bool kCertain = false;
  static constexpr std::int64_t kCells = 1 << 18;

  struct Total {
    Bounded folded;  ///< The result in I, J, K order.
    UnorderedSum sum;
    Interval terms = Interval::nothing();
  };

  explicit BoundsArithmetic(const ErrorModel& model, WideningLog* log = nullptr) : model_(model), log_(log) {}

  [[nodiscard]] Bounded number(Scalar value, ir::Type type) const {
    if (!ir::is_float(type)) return {.integer = {value.integer, value.integer}};
    if (is_fast()) return fast_number(value.real, type);
    return {.real = Interval::of(value.real), .float32 = type == ir::Type::Float32};
  }
  [[nodiscard]] static Bounded anything(ir::Type type);
  [[nodiscard]] static IntegerRange range(const Bounded& x) { return x.integer; }

  [[nodiscard]] Bounded cast(const Bounded& x, ir::Type from, ir::Type to) const;
  [[nodiscard]] Bounded unary(ir::UnaryOp op, ir::Type type, const Bounded& x) const;
  [[nodiscard]] Bounded binary(ir::BinaryOp op, ir::Type type, const Bounded& a, const Bounded& b) const;
  [[nodiscard]] Bounded join(const Bounded& a, const Bounded& b, ir::Type type) const;

  void accumulate(Total& total, ir::BinaryOp op, ir::Type type, const Bounded& term) const;
  [[nodiscard]] Bounded result(const Total& total, ir::BinaryOp op, ir::Type type) const;

  [[nodiscard]] static double relative_width(const Bounded& x, ir::Type type);

  void stored_by(Bounded& x, ir::Type type, const ir::Stmt& stmt) const {
    if (log_) x.link = log_->record(stmt, x.link, relative_width(x, type));
  }

 private:
  [[nodiscard]] Rounding rounding(ir::Type type) const { return {type, model_.policy == Policy::Contract}; }
  [[nodiscard]] bool is_fast() const { return model_.policy == Policy::Fast; }

  /// The operand to which a result owes more of its width.
  [[nodiscard]] const Bounded& wider(const Bounded& a, const Bounded& b, ir::Type type, bool relative) const;
  /// Starts the result of an operation on both.
  [[nodiscard]] Bounded merged(const Bounded& a, const Bounded& b, ir::Type type) const;
  [[nodiscard]] Interval real_binary(ir::BinaryOp op, ir::Type type, const Interval& a, const Interval& b) const;
  [[nodiscard]] Interval with_negation(ir::BinaryOp op, ir::Type type, const Bounded& a, const Bounded& b) const;
  [[nodiscard]] Interval before_negation(const Bounded& x) const;
  /// Sets `x` to a value that backends take as it is.
  void settle(Bounded& x, Interval value, ir::Type type) const;
  [[nodiscard]] Bounded fast_number(double value, ir::Type type) const;
  [[nodiscard]] Bounded fast_binary(ir::BinaryOp op, ir::Type type, const Bounded& a, const Bounded& b) const;

  ErrorModel model_;
  WideningLog* log_;
};

}  // namespace plumbline::interp
