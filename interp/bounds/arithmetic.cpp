#include "interp/bounds/arithmetic.h"

#include "interp/bounds/library.h"
#include "interp/bounds/ranges.h"
#include "interp/functions.h"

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
  if (op == UnaryOp::IsNan) return bools(finite || infinite, x.nan);
  return op == UnaryOp::IsInf ? bools(finite || x.nan, infinite) : bools(infinite || x.nan, finite);
}

IntegerRange truncate(Interval x, ir::Type to) {
  if (to == ir::Type::Bool) return compare(BinaryOp::NotEqual, x, Interval::of(0));
  if (x.nan || !fits(x.lo, to) || !fits(x.hi, to)) return range_of(to);
  return {static_cast<std::int64_t>(x.lo), static_cast<std::int64_t>(x.hi)};
}

/// Under `fast`: whether `x` is one finite number, whatever the sign of a zero.
bool is_known(Interval x) { return x.lo == x.hi && x.is_finite() && !x.nan; }

bool is_product(BinaryOp op) { return op == BinaryOp::Multiply || op == BinaryOp::Divide || op == BinaryOp::Power; }

Form form_of(BinaryOp op, Form a, Form b) {
  if (is_product(op)) return Form::Product;
  if (op != BinaryOp::Add && op != BinaryOp::Subtract) return std::max(a, b);
  return std::max(a, b) >= Form::Product ? Form::MultiplyAdd : Form::Sum;
}

/// To a compiler, `x * -1.0`, `x / -1.0` and `-0.0 - x` are negations. That matters only to a multiply-add.
bool is_negated(const Bounded& x, BinaryOp op, const Bounded& other) {
  if (x.form != Form::MultiplyAdd || other.real.lo != other.real.hi) return false;
  return other.real.is_point() && other.real.holds(op == BinaryOp::Subtract ? -0.0 : -1);
}

double width_of(const Bounded& x, ir::Type type) {
  if (!ir::is_float(type)) return static_cast<double>(x.integer.hi) - static_cast<double>(x.integer.lo);
  return x.real.lo < x.real.hi ? x.real.hi - x.real.lo : 0;
}

}  // namespace

Bounded BoundsArithmetic::fast_number(double value, ir::Type type) const {
  Bounded x{.float32 = type == ir::Type::Float32};
  settle(x, Interval::of(value), type);
  return x;
}

Bounded BoundsArithmetic::anything(ir::Type type) {
  Bounded x{};
  if (ir::is_float(type)) {
    x.real = Interval::anything();
  } else {
    x.integer = range_of(type);
  }
  return x;
}

void BoundsArithmetic::settle(Bounded& x, Interval value, ir::Type type) const {
  x.real = value;
  x.form = Form::Plain;
  if (!is_fast() || !value.has_numbers() || (value.is_point() && std::isinf(value.lo))) return;
  if (!is_known(value) || (value.lo != 0 && std::abs(value.lo) < format_of(type).least_normal)) {
    x.real = Interval::anything();
    return;
  }
  x.grain = grain_of(value.lo);
  if (value.lo == 0) x.real = {-0.0, 0.0, false};
}

Bounded BoundsArithmetic::cast(const Bounded& x, ir::Type from, ir::Type to) const {
  if (from == to) return x;
  // It may have overflowed, and a backend that computes in a wider type then keeps what did not fit.
  if (ir::is_integer(from) && x.integer == range_of(from)) return anything(to);
  Bounded result = x;
  result.float32 |= to == ir::Type::Float32;
  if (!ir::is_float(to)) {
    result.integer = ir::is_float(from) ? truncate(x.real, to) : range_cast(x.integer, to);
  } else if (!ir::is_float(from)) {
    settle(result, {nearest(x.integer.lo, to), nearest(x.integer.hi, to), false}, to);
  } else if (to < from) {
    settle(result, map_ends(x.real, [&](double end) { return nearest(end, to); }), to);
  }
  return result;
}

Bounded BoundsArithmetic::unary(UnaryOp op, ir::Type type, const Bounded& x) const {
  Bounded result = x;
  if (!ir::is_float(type)) {
    result.integer = range_unary(op, type, x.integer);
    return result;
  }
  const Interval real = is_fast() && !is_known(x.real) ? Interval::anything() : x.real;
  const auto to_whole = [&](double (*function)(double)) { settle(result, map_ends(real, function), type); };
  switch (op) {
    case UnaryOp::Negate: result.real = negate(is_fast() ? real : before_negation(x)); break;
    case UnaryOp::Abs: result.real = is_fast() && real.has_zero() ? real : absolute(real); break;
    case UnaryOp::Floor: to_whole(floor); break;
    case UnaryOp::Ceil: to_whole(ceil); break;
    case UnaryOp::Trunc: to_whole(trunc); break;
    case UnaryOp::Round: to_whole(nearbyint); break;
    case UnaryOp::RoundAway: to_whole(round); break;
    case UnaryOp::IsNan:
    case UnaryOp::IsInf:
    case UnaryOp::IsFinite: result.integer = classify(op, real); break;
    case UnaryOp::Sqrt: result.real = is_fast() ? Interval::anything() : square_root(real, rounding(type)); break;
    default: result.real = is_fast() ? Interval::anything() : library_function(op, type, real, model_);
  }
  return result;
}

const Bounded& BoundsArithmetic::wider(const Bounded& a, const Bounded& b, ir::Type type, bool relative) const {
  const auto width = relative ? relative_width : width_of;
  return log_ && width(b, type) > width(a, type) ? b : a;
}

Bounded BoundsArithmetic::merged(const Bounded& a, const Bounded& b, ir::Type type) const {
  Bounded result = wider(a, b, type, false);
  result.float32 = a.float32 || b.float32;
  return result;
}

/// Each result is built where it is returned: to copy one that was just written takes as long as the operation.
[[gnu::flatten]] Bounded BoundsArithmetic::binary(BinaryOp op, ir::Type type, const Bounded& a,
                                                  const Bounded& b) const {
  if (is_fast() && ir::is_float(type)) return fast_binary(op, type, a, b);
  const std::uint32_t link = log_ ? wider(a, b, type, is_product(op)).link : 0;
  const bool float32 = a.float32 | b.float32;
  if (!ir::is_float(type))
    return {.integer = range_binary(op, type, a.integer, b.integer), .link = link, .float32 = float32};
  if (ir::is_comparison(op)) return {.integer = compare(op, a.real, b.real), .link = link, .float32 = float32};
  const bool negates = is_negated(a, op, b) || is_negated(b, op, a);
  return {.real = negates ? with_negation(op, type, a, b) : real_binary(op, type, a.real, b.real),
          .link = link,
          .float32 = float32,
          .form = form_of(op, a.form, b.form)};
}

[[gnu::noinline]] Interval BoundsArithmetic::with_negation(BinaryOp op, ir::Type type, const Bounded& a,
                                                           const Bounded& b) const {
  return real_binary(op, type, is_negated(a, op, b) ? before_negation(a) : a.real,
                     is_negated(b, op, a) ? before_negation(b) : b.real);
}

/// GCC fuses `-(a * b + c)` into the one instruction for `-(a * b) - c`, whose exact zero has the other sign.
Interval BoundsArithmetic::before_negation(const Bounded& x) const {
  const bool fusable = model_.policy == Policy::Contract && x.form == Form::MultiplyAdd;
  return fusable && x.real.has_zero() ? hull(x.real, {-0.0, 0.0, false}) : x.real;
}

Interval BoundsArithmetic::real_binary(BinaryOp op, ir::Type type, const Interval& a, const Interval& b) const {
  switch (op) {
    case BinaryOp::Add: return add(a, b, rounding(type));
    case BinaryOp::Subtract: return add(a, negate(b), rounding(type));
    case BinaryOp::Multiply: return multiply(a, b, rounding(type));
    case BinaryOp::Divide: return divide(a, b, rounding(type));
    case BinaryOp::Modulo: return modulo(a, b, rounding(type));
    case BinaryOp::Power: return power(type, a, b, model_);
    case BinaryOp::Min: return minimum(a, b);
    case BinaryOp::Max: return negate(minimum(negate(a), negate(b)));
    default: throw std::logic_error("not an operation on floats");
  }
}

[[gnu::noinline]] Bounded BoundsArithmetic::fast_binary(BinaryOp op, ir::Type type, const Bounded& a,
                                                        const Bounded& b) const {
  Bounded result = merged(a, b, type);
  const bool known = is_known(a.real) && is_known(b.real);
  if (ir::is_comparison(op)) {
    // A backend may move terms from one side to the other.
    const bool safe =
        known && (std::max(a.form, b.form) == Form::Plain || is_exact(grain_of_sum(a.grain, b.grain), type));
    result.integer = safe ? compare(op, a.real, b.real) : IntegerRange{0, 1};
    return result;
  }

  result.real = Interval::anything();
  if (!known || op == BinaryOp::Modulo || op == BinaryOp::Power) return result;
  if (op == BinaryOp::Min || op == BinaryOp::Max) {
    const bool float32 = result.float32;
    result = (a.real.lo < b.real.lo) == (op == BinaryOp::Min) ? a : b;
    result.float32 = float32;
    return result;
  }
  if (op == BinaryOp::Add || op == BinaryOp::Subtract) {
    result.grain = grain_of_sum(a.grain, b.grain);
  } else if (op == BinaryOp::Multiply) {
    result.grain = grain_of_product(a.grain, b.grain);
  } else if (grain_of(b.real.lo).mass == 1) {
    const auto quantum = static_cast<std::int16_t>(-quantum_of(b.real.lo));
    result.grain = grain_of_product(a.grain, {1, quantum, std::max(b.grain.reach, grain_of(b.real.lo).reach)});
  } else {
    return result;
  }
  result.form = form_of(op, a.form, b.form);
  if (is_exact(result.grain, type)) result.real = real_binary(op, type, a.real, b.real);
  if (result.real.lo == 0) result.real = {-0.0, 0.0, false};
  return result;
}

Bounded BoundsArithmetic::join(const Bounded& a, const Bounded& b, ir::Type type) const {
  Bounded result = merged(a, b, type);
  if (!ir::is_float(type)) {
    result.integer = hull(a.integer, b.integer);
    return result;
  }
  result.real = hull(a.real, b.real);
  result.form = std::max(a.form, b.form);
  if (is_fast()) {
    if (!is_known(result.real)) result.real = Interval::anything();
    if (result.form != Form::Plain) result.grain = grain_of_sum(a.grain, b.grain);
  }
  return result;
}

void BoundsArithmetic::accumulate(Total& total, BinaryOp op, ir::Type type, const Bounded& term) const {
  const bool real = ir::is_float(type), first = !total.terms.has_numbers() && !total.terms.nan;
  // The identity of `min` and `max` is infinite, which `fast` would take for unknown.
  const bool restarts = real && first && is_fast() && op != BinaryOp::Add && is_known(term.real);
  total.folded = restarts ? term : binary(op, type, total.folded, term);
  if (!real) return;
  total.terms = hull(total.terms, term.real);
  if (op == BinaryOp::Add) total.sum.add(term.real);
}

Bounded BoundsArithmetic::result(const Total& total, BinaryOp op, ir::Type type) const {
  Bounded result = total.folded;
  if (!ir::is_float(type) || is_fast()) return result;
  if (op == BinaryOp::Add) {
    result.real = total.sum.result(rounding(type));
  } else if (total.terms.nan) {
    // After a NaN, `min` may forget all that came before, and any term may come last.
    result.real = hull(hull(total.terms, result.real), Interval::of(op == BinaryOp::Min ? kInfinity : -kInfinity));
  }
  return result;
}

double BoundsArithmetic::relative_width(const Bounded& x, ir::Type type) {
  const double width = width_of(x, type);
  if (width == 0 || std::isinf(width)) return width == 0 ? 0 : 2;
  if (ir::is_float(type)) return width / x.real.magnitude();
  return width / std::max(-static_cast<double>(x.integer.lo), static_cast<double>(x.integer.hi));
}

}  // namespace plumbline::interp
