// `bounds` with affine forms, which remember that two floats owe their errors to the same rounding.
//
// A backend may compute a temporary anew for each of its uses, and round differently each time. So a rounding is
// shared only once it has entered a value that a sweep, a scan or a loop carries, and only within its column: a tile
// may repeat a neighbour's sweep. Even then each use may see the carried value before or after its last rounding.
#pragma once

#include "interp/arithmetics/affine/carried.h"
#include "interp/arithmetics/affine/form.h"
#include "interp/arithmetics/bounds/arithmetic.h"

namespace plumbline::interp {

struct Correlated {
  Bounded bounds{};
  std::shared_ptr<const AffineForm> form;  ///< Null unless it is a finite float that shares an error.
  bool widened = false;                    ///< A float64 whose last rounding may have been to float32.
};

class AffineArithmetic : public Heedless<Correlated> {
 public:
  using Number = Correlated;
  struct Total : BoundsArithmetic::Total {
    Total(const Correlated& identity = {}) : BoundsArithmetic::Total{identity.bounds} {}
  };
  static constexpr bool kCertain = false;
  static constexpr std::int64_t kCells = 1 << 12;

  AffineArithmetic(const ir::Program& program, const ErrorModel& model);

  [[nodiscard]] Number number(Scalar value, Type type) const { return {intervals_.number(value, type)}; }
  [[nodiscard]] static Number anything(Type type, Cause) { return {BoundsArithmetic::anything(type)}; }
  [[nodiscard]] static IntegerRange range(const Number& x) { return x.bounds.integer; }

  [[nodiscard]] Number cast(const Number& x, Type from, Type to) const;
  [[nodiscard]] Number unary(ir::UnaryOp op, Type type, const Number& x) const;
  [[nodiscard]] Number binary(ir::BinaryOp op, Type type, const Number& a, const Number& b) const;
  [[nodiscard]] Number join(const Number& a, const Number& b, Type type, Cause) const {
    return {intervals_.join(a.bounds, b.bounds, type), nullptr, a.widened || b.widened};
  }

  void accumulate(Total& total, ir::BinaryOp op, Type type, const Number& term) const {
    intervals_.accumulate(total, op, type, term.bounds);
  }
  [[nodiscard]] Number result(const Total& total, ir::BinaryOp op, Type type) const {
    return {intervals_.result(total, op, type)};
  }

  void evaluated(Number& x, const ir::Expr& expr, const ir::Index3& point) const;
  void stored_by(Number& x, Type type, const ir::Stmt& stmt) { intervals_.stored_by(x.bounds, type, stmt); }
  void stored_in(Number& x, const Place& place, const ir::Stmt& stmt);

 private:
  /// How far the result of an operation may be from the true one, if the operation itself errs by `ulps`.
  [[nodiscard]] double error_of(Interval result, Type type, double ulps) const;

  const ir::Program& program_;
  ErrorModel model_;
  BoundsArithmetic intervals_;
  Stores carried_;
  std::uint64_t unknowns_ = 0;
};

}  // namespace plumbline::interp
