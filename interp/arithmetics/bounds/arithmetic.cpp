#include "interp/arithmetics/bounds/arithmetic.h"

#include "interp/arithmetics/bounds/fast.h"
#include "interp/arithmetics/bounds/identity.h"
#include "interp/arithmetics/bounds/library.h"
#include "interp/arithmetics/bounds/port.h"
#include "interp/arithmetics/bounds/ranges.h"

namespace plumbline::interp {
namespace {

using ir::BinaryOp;
using ir::UnaryOp;

/// For a function that never decreases.
template <class Function>
Interval map_ends(Interval x, const Function& function) {
  return x.has_numbers() ? Interval{function(x.lo), function(x.hi), x.nan} : x;
}

IntegerRange classify(UnaryOp op, Interval x) {
  const bool infinite = x.has_numbers() && !x.is_finite();
  const bool finite = x.has_numbers() && !(x.lo == x.hi && infinite);
  if (op == UnaryOp::SignBit) return bools(x.nan || !std::signbit(x.hi), x.nan || std::signbit(x.lo));
  if (op == UnaryOp::IsNan) return bools(finite || infinite, x.nan);
  return op == UnaryOp::IsInf ? bools(finite || x.nan, infinite) : bools(infinite || x.nan, finite);
}

IntegerRange truncate(Interval x, Type to) {
  if (to == Type::Bool) return compare(BinaryOp::NotEqual, x, Interval::of(0));
  if (x.nan || !fits(x.lo, to) || !fits(x.hi, to)) return range_of(to);
  return {static_cast<std::int64_t>(x.lo), static_cast<std::int64_t>(x.hi)};
}

bool is_sum(BinaryOp op) { return op == BinaryOp::Add || op == BinaryOp::Subtract; }
bool is_product(BinaryOp op) { return op == BinaryOp::Multiply || op == BinaryOp::Divide || ir::is_power(op); }

Unrounded unrounded_after(BinaryOp op, const Bounded& a, const Bounded& b) {
  if (!is_product(op)) return Unrounded::Nothing;
  if (std::max(a.unrounded, b.unrounded) != Unrounded::NarrowedProduct) return Unrounded::Product;
  // A compiler sees through a factor of 1 or -1.
  const auto is_unit = [](const Bounded& x) { return x.real.least() == 1 && x.real.most() == 1; };
  return is_unit(a) || is_unit(b) ? Unrounded::NarrowedProduct : Unrounded::Product;
}

double width_of(const Bounded& x, Type type) {
  if (!is_float(type)) return static_cast<double>(x.integer.hi) - static_cast<double>(x.integer.lo);
  return x.real.lo < x.real.hi ? x.real.hi - x.real.lo : 0;
}

/// What has no width owes nothing to float32, so an exact mask changes no verdict.
bool owes_to_float32(const Interval& result, Type type, bool inherited) {
  return (result.lo < result.hi) & (inherited | (type == Type::Float32));
}

bool inherits_float32(BinaryOp op, Type type, const Bounded& a, const Bounded& b) {
  if (a.float32 == b.float32) return a.float32;
  return BoundsArithmetic::owes_more_to_second(op, type, a, b) ? b.float32 : a.float32;
}

Bounded whole(IntegerRange range, bool float32) {
  return {.integer = range, .float32 = float32 && range.lo < range.hi};
}

}  // namespace

BoundsArithmetic::BoundsArithmetic(const ErrorModel& model, const ir::Program& program)
    : model_(model), recomputable_(recomputable_fields(program)), recomputes_scans_(program.script != nullptr) {}

Bounded BoundsArithmetic::anything(Type type, Cause) {
  return is_float(type) ? Bounded{.real = Interval::anything()} : Bounded{.integer = range_of(type)};
}

Bounded BoundsArithmetic::settled(Interval value, Type type) const {
  if (is_fast()) return fast_number(value, type);
  return {.real = is_port() ? port_number(value, type) : value};
}

Bounded BoundsArithmetic::cast(const Bounded& x, Type from, Type to) const {
  if (from == to || (is_float(from) && to > from)) return x;
  // It may have overflowed, and a backend that computes in a wider type then keeps what did not fit.
  if (is_integer(from) && x.integer == range_of(from)) return anything(to);
  if (!is_float(to)) return whole(is_float(from) ? truncate(x.real, to) : range_cast(x.integer, to), x.float32);
  if (is_float(from)) return narrowed(x);
  Bounded result = settled({nearest(x.integer.lo, to), nearest(x.integer.hi, to), false}, to);
  result.float32 = x.float32, result.is_fickle = x.integer.lo < x.integer.hi;
  return result;
}

Bounded BoundsArithmetic::narrowed(const Bounded& x) const {
  constexpr Type kType = Type::Float32;
  const Interval rounded = map_ends(x.real, [](double end) { return nearest(end, kType); });
  const bool is_exact = x.real.lo == x.real.hi && rounded.lo == x.real.lo;
  // Other algebra may compute the value in float32 to begin with.
  Bounded result = settled(is_port() && !is_exact ? port_result(rounded, kType, model_) : rounded, kType);
  result.float32 = owes_to_float32(result.real, kType, false), result.is_fickle = x.is_fickle;
  // GCC and nvcc make a float32 product of `float32(0.75 * x)`, and then fuse that.
  if (x.unrounded != Unrounded::Nothing && contracts(model_.policy)) {
    result.unrounded = is_exact ? x.unrounded : Unrounded::NarrowedProduct;
  }
  return result;
}

Bounded BoundsArithmetic::unary(UnaryOp op, Type type, const Bounded& x) const {
  if (!is_float(type)) return whole(range_unary(op, type, x.integer), x.float32);
  const Interval real = is_fast() && !is_known(x.real) ? Interval::anything() : x.real;
  const auto with_sign = [&](Interval value) {
    Bounded result = x;
    result.real = value;
    if (!is_fast()) result.identity = 0;
    return result;
  };
  const auto to_whole = [&](double (*function)(double)) {
    Bounded result = settled(map_ends(real, function), type);
    result.float32 = x.float32 && result.real.lo < result.real.hi, result.is_fickle = x.is_fickle;
    return result;
  };
  switch (op) {
    case UnaryOp::Negate: return with_sign(negate(real));
    case UnaryOp::Abs: return with_sign(is_fast() && real.has_zero() ? real : absolute(real));
    case UnaryOp::Floor: return to_whole(floor);
    case UnaryOp::Ceil: return to_whole(ceil);
    case UnaryOp::Trunc: return to_whole(trunc);
    case UnaryOp::Round: return to_whole(nearbyint);
    case UnaryOp::RoundAway: return to_whole(round);
    case UnaryOp::SignBit:
      return {.integer = classify(op, real.has_zero() && is_fast() ? with_both_zeros(real) : real)};
    case UnaryOp::IsNan:
    case UnaryOp::IsInf:
    case UnaryOp::IsFinite: return {.integer = classify(op, real)};
    default: return is_fast() ? anything(type) : function_of(op, type, x);
  }
}

Bounded BoundsArithmetic::function_of(UnaryOp op, Type type, const Bounded& x) const {
  const Interval argument = as_argument(type, x);
  Interval value =
      op == UnaryOp::Sqrt ? square_root(argument, rounding(type)) : library_function(op, type, argument, model_);
  if (is_port()) value = is_ordinary(argument) ? port_result(value, type, model_) : Interval::anything();
  return {.real = value,
          .float32 = owes_to_float32(value, type, x.float32),
          .is_fickle = x.is_fickle || op != UnaryOp::Sqrt};
}

Interval BoundsArithmetic::as_argument(Type type, const Bounded& x) const {
  return is_port() ? loosened(x.real, type, static_cast<double>(model_.port_ulps)) : x.real;
}

Interval BoundsArithmetic::as_operand(BinaryOp op, Type type, const Bounded& x, bool is_second) const {
  const bool is_whole = x.real.lo == x.real.hi && x.real.lo == std::trunc(x.real.lo);
  const Interval value = ir::is_power(op) && is_second && is_whole ? x.real : as_argument(type, x);
  if (!is_sum(op) || x.unrounded != Unrounded::NarrowedProduct) return value;
  return before_rounding(value, Type::Float32);
}

Bounded BoundsArithmetic::binary(BinaryOp op, Type type, const Bounded& a, const Bounded& b) const {
  if (!is_float(type)) {
    const bool is_remainder = op == BinaryOp::Modulo;
    return whole(is_remainder ? range_modulo(type, a.integer, b.integer, model_.choices.remainder)
                              : range_binary(op, type, a.integer, b.integer),
                 a.float32 | b.float32);
  }
  if (is_fast()) return fast_binary(op, type, a, b);
  if (op < BinaryOp::Min) return computed(op, type, a, b);
  if (op <= BinaryOp::Max) return chosen(op, type, a, b);
  return {.integer = are_one_value(a, b) && !is_port() ? compare_with_itself(op, a.real) : compare(op, a.real, b.real)};
}

/// The result is built where it is returned: to copy one that was just written takes as long as the operation.
[[gnu::flatten]] Bounded BoundsArithmetic::computed(BinaryOp op, Type type, const Bounded& a, const Bounded& b) const {
  const Unrounded most = std::max(a.unrounded, b.unrounded);
  const bool may_fuse = is_sum(op) & (most != Unrounded::Nothing);
  const bool sees_narrowed = may_fuse & (most == Unrounded::NarrowedProduct);
  Bounded result{.real = is_port() | sees_narrowed ? with_liberties(op, type, a, b)
                                                   : real_binary(op, type, a.real, b.real)};
  if (are_one_value(a, b)) [[unlikely]]
    result.real = with_itself(op, a, result.real, model_.policy);
  // GCC fuses `-(a * b + c)` into the one instruction for `-(a * b) - c`, whose exact zero has the other sign.
  if (may_fuse & result.real.has_zero()) [[unlikely]]
    result.real = with_both_zeros(result.real);
  result.float32 = owes_to_float32(result.real, type, sees_narrowed | inherits_float32(op, type, a, b));
  if (contracts(model_.policy)) result.unrounded = unrounded_after(op, a, b);
  result.is_fickle = (result.real.lo < result.real.hi) & (a.is_fickle | b.is_fickle | may_fuse | ir::is_power(op));
  return result;
}

[[gnu::noinline]] Interval BoundsArithmetic::with_liberties(BinaryOp op, Type type, const Bounded& a,
                                                            const Bounded& b) const {
  const Interval value = real_binary(op, type, as_operand(op, type, a, false), as_operand(op, type, b, true));
  if (!is_port()) return value;
  return is_ordinary(a.real) && is_ordinary(b.real) ? port_result(value, type, model_) : Interval::anything();
}

Interval BoundsArithmetic::real_binary(BinaryOp op, Type type, const Interval& a, const Interval& b) const {
  switch (op) {
    case BinaryOp::Add: return add(a, b, rounding(type));
    case BinaryOp::Subtract: return add(a, negate(b), rounding(type));
    case BinaryOp::Multiply: return multiply(a, b, rounding(type));
    case BinaryOp::Divide: return divide(a, b, rounding(type));
    case BinaryOp::Modulo: return modulo(a, b, rounding(type), model_.choices.remainder);
    case BinaryOp::Power: return power(type, a, b, model_);
    case BinaryOp::WholePower: return whole_power(type, a, b, model_);
    default: throw std::logic_error("not an arithmetic operation");
  }
}

Bounded BoundsArithmetic::chosen(BinaryOp op, Type type, const Bounded& a, const Bounded& b) const {
  if (is_port() && !(is_ordinary(a.real) && is_ordinary(b.real))) return anything(type);
  const NanOperand nan = model_.choices.nan;
  const Interval value =
      op == BinaryOp::Min ? minimum(a.real, b.real, nan) : negate(minimum(negate(a.real), negate(b.real), nan));
  if (const Bounded* winner = sure_winner(op, a, b)) {
    return {.real = value,
            .identity = winner->identity,
            .float32 = winner->float32,
            .unrounded = winner->unrounded,
            .is_fickle = winner->is_fickle};
  }
  return {.real = value,
          .float32 = value.lo < value.hi && inherits_float32(op, type, a, b),
          .unrounded = std::max(a.unrounded, b.unrounded),
          .is_fickle = a.is_fickle || b.is_fickle};
}

Bounded BoundsArithmetic::join(const Bounded& a, const Bounded& b, Type type, Cause) const {
  const bool float32 = inherits_float32(BinaryOp::Add, type, a, b);
  if (!is_float(type)) return whole(hull(a.integer, b.integer), float32);
  if (is_fast()) return fast_join(a, b);
  const bool is_one_value = are_one_value(a, b);
  return {.real = hull(a.real, b.real),
          .identity = is_one_value ? a.identity : 0,
          .float32 = float32,
          .unrounded = std::max(a.unrounded, b.unrounded),
          .is_fickle = a.is_fickle || b.is_fickle || !is_one_value};
}

void BoundsArithmetic::accumulate(Total& total, BinaryOp op, Type type, const Bounded& term) const {
  const bool real = is_float(type), first = !total.terms.has_numbers() && !total.terms.nan;
  // The identity of `min` and `max` is infinite, which `port` and `fast` would take for unknown.
  const bool restarts = real && first && op != BinaryOp::Add && (is_port() || (is_fast() && is_known(term.real)));
  total.folded = restarts ? term : binary(op, type, total.folded, term);
  if (!real) return;
  total.terms = hull(total.terms, term.real);
  if (op == BinaryOp::Add) total.sum.add(as_operand(op, type, term, true));
}

Bounded BoundsArithmetic::result(const Total& total, BinaryOp op, Type type) const {
  if (!is_float(type) || is_fast()) return total.folded;
  Interval value = total.folded.real;
  if (op == BinaryOp::Add) {
    value = total.sum.result(rounding(type));
    if (is_port()) value = port_result(value, type, model_);
    return {.real = value, .float32 = owes_to_float32(value, type, total.folded.float32)};
  }
  if (total.terms.nan && model_.choices.nan == NanOperand::Either) {
    // After a NaN, `min` may forget all that came before, and any term may come last.
    value = hull(hull(total.terms, value), Interval::of(op == BinaryOp::Min ? kInfinity : -kInfinity));
  }
  return {.real = value, .float32 = total.folded.float32, .unrounded = total.folded.unrounded};
}

double BoundsArithmetic::relative_width(const Bounded& x, Type type) {
  const double width = width_of(x, type);
  if (width == 0 || std::isinf(width)) return width == 0 ? 0 : 2;
  if (is_float(type)) return width / x.real.magnitude();
  return width / std::max(-static_cast<double>(x.integer.lo), static_cast<double>(x.integer.hi));
}

bool BoundsArithmetic::owes_more_to_second(BinaryOp op, Type type, const Bounded& a, const Bounded& b) {
  const auto width = is_product(op) ? relative_width : width_of;
  return width(b, type) > width(a, type);
}

}  // namespace plumbline::interp
