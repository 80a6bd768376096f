#pragma once

#include "interp/arithmetics/bounds/rounding.h"
#include "interp/arithmetics/witness/manner.h"
#include "interp/arithmetics/witness/terms.h"

namespace plumbline::interp {

struct Witnessed {
  Scalar value;
  double tail = 0;  ///< Of a product or a wide sum: what rounding took off it.
  LargestTerm term;
  std::uint32_t path = 0;
  bool fed_by_not_finite = false;
  bool is_product = false;
};

/// Told of each condition, and each rounding to a whole number, whose result it may change.
using Steering = std::function<void(Scalar& result, const ir::Expr& expr, const ir::Index3& point)>;

/// The arithmetic of one witness. Each toss is a hash of the operation and of its operands' magnitudes, so equal
/// computations stay equal, exact ones stay exact, and tiling changes nothing.
class WitnessArithmetic : public Heedless<Witnessed> {
 public:
  using Number = Witnessed;
  static constexpr bool kCertain = true;
  static constexpr std::int64_t kCells = 1 << 16;

  struct Total {
    Witnessed identity;
    std::vector<Witnessed> lanes;
    std::int64_t count = 0;
  };

  WitnessArithmetic(const ir::Program& program, const ErrorModel& model, int witness)
      : model_(model), manner_(manner_of(witness, model)), recurrences_(program) {}

  /// Before each box.
  void start(Steering steering = {}) { recurrences_.forget(), steering_ = std::move(steering); }

  [[nodiscard]] static Witnessed number(Scalar value, Type type) {
    return {.value = value, .fed_by_not_finite = is_float(type) && !std::isfinite(value.real)};
  }
  [[nodiscard]] static IntegerRange range(const Witnessed& x) { return {x.value.integer, x.value.integer}; }

  [[nodiscard]] Witnessed cast(const Witnessed& x, Type from, Type to) const;
  [[nodiscard]] Witnessed unary(ir::UnaryOp op, Type type, const Witnessed& x) const;
  [[nodiscard]] Witnessed binary(ir::BinaryOp op, Type type, const Witnessed& a, const Witnessed& b) const;

  void accumulate(Total& total, ir::BinaryOp op, Type type, const Witnessed& term) const;
  [[nodiscard]] Witnessed result(const Total& total, ir::BinaryOp op, Type type) const;

  void evaluating(const ir::Expr& expr, const ir::Index3& point) { expr_ = &expr, point_ = point; }
  void evaluated(Witnessed& x, const ir::Expr& expr, const ir::Index3& point) const {
    if (steering_) [[unlikely]]
      steering_(x.value, expr, point);
  }
  static void chosen_by(Witnessed& x, const Witnessed& chooser) {
    x.path = joined(x.path, chooser.path);
    x.fed_by_not_finite |= chooser.fed_by_not_finite;
  }
  void stored_in(Witnessed& x, const Place& place, const ir::Stmt& stmt) {
    if (x.term.size > 0) recurrences_.apply(x.term, x.value.real, place, stmt);
  }

 private:
  /// Deals out the bits of one hash.
  class Tosses;

  static std::uint32_t joined(std::uint32_t a, std::uint32_t b) { return b == 0 ? a : (a ^ a >> 15) * 0x2c1b3c6d + b; }
  [[nodiscard]] static Witnessed from(const Witnessed& a, const Witnessed& b);
  [[nodiscard]] Witnessed decided(Witnessed sources, Scalar result, std::int64_t outcome) const;

  [[nodiscard]] std::uint64_t place() const;
  [[nodiscard]] Witnessed arithmetic(ir::BinaryOp op, Type type, Witnessed a, Witnessed b) const;
  [[nodiscard]] Witnessed chosen(ir::BinaryOp op, Type type, const Witnessed& a, const Witnessed& b) const;
  [[nodiscard]] Witnessed folded(ir::BinaryOp op, Type type, const Witnessed& total, const Witnessed& term) const;
  [[nodiscard]] Scalar modulo(Type type, Scalar a, Scalar b) const;

  void add(Witnessed& result, Type type, const Witnessed& a, const Witnessed& b, Tosses& tosses) const;
  void round(Witnessed& result, Type type, Nearest near, Tosses& tosses) const;
  void call(Witnessed& result, Type type, double value, int stated_error, Tosses& tosses) const;
  void rearrange(Witnessed& x, Type type, Tosses& tosses) const;

  ErrorModel model_;
  Manner manner_;
  RecurrenceLimit recurrences_;
  Steering steering_;
  const ir::Expr* expr_ = nullptr;
  ir::Index3 point_;
};

}  // namespace plumbline::interp
