#pragma once

#include "interp/arithmetic.h"
#include "interp/arithmetics/bounds/grain.h"
#include "interp/arithmetics/bounds/sum.h"

namespace plumbline::interp {

/// What an addition may see of a float, besides its value.
enum class Unrounded : std::uint8_t {
  Nothing,
  Product,          ///< The product before it was rounded, which its interval holds too.
  NarrowedProduct,  ///< Even the product before it was converted to float32, which its interval does not hold.
};

/// All the values that a correct backend may have in one place.
struct Bounded {
  union {
    Interval real;
    IntegerRange integer;
  };
  union {
    /// Floats with the same identity, other than 0, are one stored value, up to the sign of a zero.
    std::uint64_t identity;
    Grain grain;  ///< Under `fast` alone, of a float that is a finite point.
  };
  bool float32;  ///< It owes most of its width to rounding in float32.
  Unrounded unrounded;
  bool is_fickle;    ///< Computed anew, it might come out otherwise: an FMA or a library had a part in it.
  bool is_compound;  ///< Under `fast`: a sum or a product, which a backend may take apart.
};

/// The arithmetic `bounds`.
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

  /// Without the program, it takes no field for one that a backend may compute anew.
  explicit BoundsArithmetic(const ErrorModel& model) : model_(model) {}
  BoundsArithmetic(const ErrorModel& model, const ir::Program& program);

  [[nodiscard]] Bounded number(Scalar value, Type type) const {
    if (!is_float(type)) return {.integer = {value.integer, value.integer}};
    if (model_.policy >= Policy::Port) return settled(Interval::of(value.real), type);
    return {.real = Interval::of(value.real)};
  }
  [[nodiscard]] static Bounded anything(Type type, Cause = {});
  [[nodiscard]] static IntegerRange range(const Bounded& x) { return x.integer; }

  [[nodiscard]] Bounded cast(const Bounded& x, Type from, Type to) const;
  [[nodiscard]] Bounded unary(ir::UnaryOp op, Type type, const Bounded& x) const;
  [[nodiscard]] Bounded binary(ir::BinaryOp op, Type type, const Bounded& a, const Bounded& b) const;
  [[nodiscard]] Bounded join(const Bounded& a, const Bounded& b, Type type, Cause = {}) const;

  void accumulate(Total& total, ir::BinaryOp op, Type type, const Bounded& term) const;
  [[nodiscard]] Bounded result(const Total& total, ir::BinaryOp op, Type type) const;

  /// All that an arithmetic operation may take for the float `x`. `is_second` says which operand it is.
  [[nodiscard]] Interval as_operand(ir::BinaryOp op, Type type, const Bounded& x, bool is_second) const;
  [[nodiscard]] Interval as_argument(Type type, const Bounded& x) const;

  [[nodiscard]] static double relative_width(const Bounded& x, Type type);
  /// Whether the result of `op` owes more of its width to `b` than to `a`.
  [[nodiscard]] static bool owes_more_to_second(ir::BinaryOp op, Type type, const Bounded& a, const Bounded& b);

  /// A tile may compute a neighbour's value anew, and round it differently.
  void evaluated(Bounded& x, const ir::Expr& expr, const ir::Index3&) const {
    if (ir::leaves_column(expr) && !is_fast()) x.identity = 0;
  }
  void stored_by(Bounded& x, Type, const ir::Stmt& stmt) {
    if (!is_fast() && (x.identity == 0 || x.is_fickle)) x.identity = ++identities_;
    x.is_fickle = x.is_fickle && is_recomputable(stmt);
  }

 private:
  [[nodiscard]] Rounding rounding(Type type) const { return {type, contracts(model_.policy)}; }
  [[nodiscard]] bool is_fast() const { return model_.policy == Policy::Fast; }
  [[nodiscard]] bool is_port() const { return model_.policy == Policy::Port; }

  [[nodiscard]] bool is_recomputable(const ir::Stmt& stmt) const {
    const auto* assign = std::get_if<ir::Assign>(&stmt.node);
    if (!assign) return recomputes_scans_;
    return !recomputable_.empty() && recomputable_[assign->target.field];
  }

  /// A value that backends take as it is.
  [[nodiscard]] Bounded settled(Interval value, Type type) const;
  [[nodiscard]] Bounded narrowed(const Bounded& x) const;
  [[nodiscard]] Bounded function_of(ir::UnaryOp op, Type type, const Bounded& x) const;
  [[nodiscard]] Bounded computed(ir::BinaryOp op, Type type, const Bounded& a, const Bounded& b) const;
  [[nodiscard]] Bounded chosen(ir::BinaryOp op, Type type, const Bounded& a, const Bounded& b) const;
  [[nodiscard]] Interval real_binary(ir::BinaryOp op, Type type, const Interval& a, const Interval& b) const;
  [[nodiscard]] Interval with_liberties(ir::BinaryOp op, Type type, const Bounded& a, const Bounded& b) const;

  ErrorModel model_;
  std::vector<bool> recomputable_;  ///< By field.
  bool recomputes_scans_ = false;   ///< In gt4py.next their arguments are expressions, which may be inlined.
  std::uint64_t identities_ = 0;
};

}  // namespace plumbline::interp
