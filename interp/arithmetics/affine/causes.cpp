// Runs the bounds of one column again, to say where and why they grew.
#include "interp/arithmetics/affine/arithmetic.h"
#include "interp/arithmetics/affine/widening.h"
#include "interp/schedules/boxes.h"

namespace plumbline::interp {
namespace {

using ir::BinaryOp;
using ir::UnaryOp;

/// An operation that multiplies the width by less only rounds.
constexpr double kNotableGain = 1.9;

struct Explained {
  Correlated value;
  std::uint32_t link = 0;  ///< The stored value to which it owes most of its width.
  Cause cause = Cause::Rounding;
  double gain = 0;  ///< By how much `cause` multiplied the width. Nothing since that store did more.
};

bool may_not_be_finite(const Bounded& x, Type type) { return is_float(type) && !is_ordinary(x.real); }

class Explaining : public Heedless<Explained> {
 public:
  using Number = Explained;
  static constexpr bool kCertain = false;
  static constexpr std::int64_t kCells = AffineArithmetic::kCells;

  struct Total : AffineArithmetic::Total {
    Total(const Explained& identity = {}) : AffineArithmetic::Total(identity.value), widest(identity) {}
    Explained widest;
  };

  Explaining(const ir::Program& program, const ErrorModel& model, WideningLog& log)
      : bounds_(program, model), model_(model), log_(log) {}

  [[nodiscard]] Explained number(Scalar value, Type type) const {
    return after({}, type, bounds_.number(value, type), type, Cause::Rounding);
  }
  [[nodiscard]] Explained anything(Type type, Cause cause) const {
    return {AffineArithmetic::anything(type, cause), 0, is_fast() ? Cause::FastPolicy : cause, kInfinity};
  }
  [[nodiscard]] static IntegerRange range(const Explained& x) { return x.value.bounds.integer; }

  [[nodiscard]] Explained cast(const Explained& x, Type from, Type to) const {
    const Cause cause = is_float(from) && !is_float(to) ? Cause::WholeNumber : Cause::Rounding;
    return after(x, from, bounds_.cast(x.value, from, to), to, cause);
  }

  [[nodiscard]] Explained unary(UnaryOp op, Type type, const Explained& x) const {
    const bool classifies = op >= UnaryOp::IsNan && op <= UnaryOp::IsFinite;
    const Cause cause = op >= UnaryOp::Floor && op <= UnaryOp::RoundAway ? Cause::WholeNumber : Cause::Amplification;
    return after(x, type, bounds_.unary(op, type, x.value), classifies ? Type::Bool : type, cause);
  }

  [[nodiscard]] Explained binary(BinaryOp op, Type type, const Explained& a, const Explained& b) const {
    return after(wider(op, type, a, b), type, bounds_.binary(op, type, a.value, b.value),
                 ir::is_comparison(op) ? Type::Bool : type, cause_of(op, type, a.value.bounds, b.value.bounds));
  }

  [[nodiscard]] Explained join(const Explained& a, const Explained& b, Type type, Cause cause) const {
    const Correlated both = bounds_.join(a.value, b.value, type, cause);
    // Under `fast` the condition is in doubt only because its operands are unknown.
    return with_gain(wider(BinaryOp::Add, type, a, b), type, both, type, is_fast() ? Cause::FastPolicy : cause);
  }

  void accumulate(Total& total, BinaryOp op, Type type, const Explained& term) const {
    bounds_.accumulate(total, op, type, term.value);
    total.widest = wider(op, type, total.widest, term);
  }
  [[nodiscard]] Explained result(const Total& total, BinaryOp op, Type type) const {
    const Cause cause = op == BinaryOp::Add ? Cause::Rounding : Cause::OpenChoice;
    return after(total.widest, type, bounds_.result(total, op, type), type, cause);
  }

  void evaluated(Explained& x, const ir::Expr& expr, const ir::Index3& point) const {
    bounds_.evaluated(x.value, expr, point);
  }
  void stored_by(Explained& x, Type type, const ir::Stmt& stmt) {
    bounds_.stored_by(x.value, type, stmt);
    x = {x.value, log_.record(stmt, x.link, width_of(x.value.bounds, type), x.cause)};
  }
  void stored_in(Explained& x, const Place& place, const ir::Stmt& stmt) { bounds_.stored_in(x.value, place, stmt); }

 private:
  [[nodiscard]] bool is_fast() const { return model_.policy == Policy::Fast; }

  /// Bounds that let in NaN or an infinity count as far wider than any others.
  static double width_of(const Bounded& x, Type type) {
    const bool is_unbounded =
        may_not_be_finite(x, type) && x.real.has_numbers() && (x.real.lo < x.real.hi || x.real.nan);
    return is_unbounded ? 1 / (kNoWidth * kNoWidth) : BoundsArithmetic::relative_width(x, type);
  }

  static const Explained& wider(BinaryOp op, Type type, const Explained& a, const Explained& b) {
    if (width_of(b.value.bounds, type) > 2 || width_of(a.value.bounds, type) > 2)
      return width_of(a.value.bounds, type) > 2 ? a : b;
    return BoundsArithmetic::owes_more_to_second(op, type, a.value.bounds, b.value.bounds) ? b : a;
  }

  [[nodiscard]] Cause cause_of(BinaryOp op, Type type, const Bounded& a, const Bounded& b) const {
    if (op == BinaryOp::Add || op == BinaryOp::Subtract) return Cause::Cancellation;
    if (op == BinaryOp::Min || op == BinaryOp::Max) return Cause::OpenChoice;
    if (op != BinaryOp::Modulo) return ir::is_comparison(op) ? Cause::Branch : Cause::Amplification;
    const auto is_negative = [&](const Bounded& x) { return is_float(type) ? x.real.hi < 0 : x.integer.hi < 0; };
    const bool is_open = model_.choices.remainder == Remainder::Either && is_negative(a) != is_negative(b);
    return is_open ? Cause::OpenChoice : Cause::WholeNumber;
  }

  /// `result`, of an operation that took `source`.
  [[nodiscard]] Explained after(const Explained& source, Type from, const Correlated& result, Type to,
                                Cause cause) const {
    if (is_fast()) {
      cause = Cause::FastPolicy;
    } else if (may_not_be_finite(result.bounds, to) && cause != Cause::OpenChoice) {
      cause = Cause::NotFinite;
    } else if (is_integer(to) && result.bounds.integer == range_of(to)) {
      return width_of(source.value.bounds, from) >= 2 ? with_gain(source, from, result, to, cause)
                                                      : Explained{result, 0, Cause::IntegerRange, kInfinity};
    }
    return with_gain(source, from, result, to, cause);
  }

  static Explained with_gain(Explained source, Type from, const Correlated& result, Type to, Cause cause) {
    const double one_rounding = to == Type::Float32 ? 0x1p-23 : 0x1p-52;
    const double gain = width_of(result.bounds, to) / std::max(width_of(source.value.bounds, from), 2 * one_rounding);
    if (gain > std::max(source.gain, kNotableGain)) source.cause = cause, source.gain = gain;
    source.value = result;
    return source;
  }

  AffineArithmetic bounds_;
  ErrorModel model_;
  WideningLog& log_;
};

}  // namespace

std::optional<Widening> find_widening(const ir::Program& program, const ir::Call& call, const ErrorModel& model,
                                      ir::Element element, const Limits& limits) {
  const Plan plan(program, call);
  const Place target = plan.place_of(element);
  const Box column = intersection(plan.domain, column_of(target.point));
  if (is_empty(column)) return std::nullopt;

  WideningLog log;
  Explaining arithmetic(program, model, log);
  std::uint32_t link = 0;
  BoxSchedule(plan, arithmetic, limits).run(column, [&](const Place& place, const Explained& x) {
    if (place == target) link = x.link;
  });
  return log.culprit(link);
}

}  // namespace plumbline::interp
