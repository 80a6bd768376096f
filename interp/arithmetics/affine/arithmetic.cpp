#include "interp/arithmetics/affine/arithmetic.h"

#include <array>

#include "interp/arithmetics/bounds/library.h"
#include "interp/arithmetics/functions.h"
#include "interp/arithmetics/libm.h"

namespace plumbline::interp {
namespace {

using ir::BinaryOp;
using ir::UnaryOp;

constexpr Interval kOne{1, 1, false};
/// Its intervals hold true values.
constexpr ErrorModel kReal{Policy::Contract, Libm::Glibc};

Interval real(UnaryOp op, Interval x) {
  return op == UnaryOp::Sqrt ? square_root(x, kOutward) : library_function(op, Type::Float64, x, kReal);
}

Interval real(BinaryOp op, Interval a, Interval b) {
  switch (op) {
    case BinaryOp::Add: return a + b;
    case BinaryOp::Subtract: return a - b;
    case BinaryOp::Multiply: return a * b;
    case BinaryOp::Divide: return a / b;
    default: return power(Type::Float64, a, b, kReal);
  }
}

/// Anything, where no derivative is listed.
Interval slope_of(UnaryOp op, Interval x) {
  switch (op) {
    case UnaryOp::Sqrt: return Interval::of(0.5) / real(op, x);
    case UnaryOp::Cbrt: return real(op, x) / (Interval::of(3) * x);
    case UnaryOp::Exp: return real(op, x);
    case UnaryOp::Log: return kOne / x;
    case UnaryOp::Log10: return kOne / (x * real(UnaryOp::Log, Interval::of(10)));
    case UnaryOp::Sin: return real(UnaryOp::Cos, x);
    case UnaryOp::Cos: return negate(real(UnaryOp::Sin, x));
    case UnaryOp::Atan: return kOne / (kOne + x * x);
    case UnaryOp::Sinh: return real(UnaryOp::Cosh, x);
    case UnaryOp::Cosh: return real(UnaryOp::Sinh, x);
    case UnaryOp::Tanh: return kOne - real(op, x) * real(op, x);
    default: return Interval::anything();
  }
}

std::array<Interval, 2> slopes_of(BinaryOp op, Interval a, Interval b) {
  switch (op) {
    case BinaryOp::Add: return {kOne, kOne};
    case BinaryOp::Subtract: return {kOne, negate(kOne)};
    case BinaryOp::Multiply: return {b, a};
    case BinaryOp::Divide: return {kOne / b, negate(a / b / b)};
    default: return {b * real(op, a, b) / a, real(op, a, b) * real(UnaryOp::Log, a)};
  }
}

/// No less than `ulps` gaps of `type`, anywhere in `x`.
double error_in(Interval x, Type type, double ulps = 1) {
  const Format format = format_of(type);
  return ulps * (std::ldexp(x.magnitude(), 1 - format.digits) + format.least_normal);
}

/// A library's error counts from the rounded value, and in gaps that may be those of the next binade.
double library_ulps(double stated) { return 2 * (stated + 2); }

/// `seen` is what the operation may take for `x`.
Operand operand_of(const Correlated& x, Interval seen, Interval slope) {
  const Interval own = x.bounds.real;
  // The liberties are relative, so they are greatest at an end. Twice that covers the rounding of these differences.
  return {x.form.get(), seen, centre_of(own), slope, 2 * std::max(own.lo - seen.lo, seen.hi - own.hi)};
}

bool is_inexact(Interval x) { return is_ordinary(x) && x.lo < x.hi; }

/// Gives `x` its form, and narrows its interval to the form's range.
Correlated with_form(Bounded x, AffineForm form, Type type) {
  if (!is_ordinary(form.rest) || form.terms.empty()) return {x};
  const Interval range = form.range();
  const double lo = round_down(range.lo, type), hi = round_up(range.hi, type);
  x.real = clip(x.real, lo == 0 ? -0.0 : lo, hi == 0 ? 0.0 : hi);
  return {x, std::make_shared<const AffineForm>(std::move(form))};
}

std::shared_ptr<const AffineForm> negated(AffineForm form) {
  for (AffineForm::Term& term : form.terms) term.weight = -term.weight;
  form.rest = negate(form.rest);
  return std::make_shared<const AffineForm>(std::move(form));
}

}  // namespace

AffineArithmetic::AffineArithmetic(const ir::Program& program, const ErrorModel& model)
    : program_(program), model_(model), intervals_(model, program), carried_(carried_stores(program)) {}

double AffineArithmetic::error_of(Interval result, Type type, double ulps) const {
  return error_in(result, type, model_.policy == Policy::Port ? ulps + static_cast<double>(model_.port_ulps) : ulps);
}

Correlated AffineArithmetic::cast(const Correlated& x, Type from, Type to) const {
  const Bounded result = intervals_.cast(x.bounds, from, to);
  if (is_float(from) && to >= from) return {result, x.form, to > from || x.widened};
  if (!x.form || !is_float(to) || !is_inexact(result.real)) return {result};
  return with_form(result, {x.form->terms, x.form->rest + either_side(error_of(result.real, to, 1))}, to);
}

Correlated AffineArithmetic::unary(UnaryOp op, Type type, const Correlated& x) const {
  const Bounded result = intervals_.unary(op, type, x.bounds);
  const bool widened = x.widened && (op == UnaryOp::Negate || op == UnaryOp::Abs);
  if (!x.form) return {result, nullptr, widened};
  const Interval range = x.bounds.real;
  if (op == UnaryOp::Negate || (op == UnaryOp::Abs && range.hi < 0)) return {result, negated(*x.form), widened};
  if (op == UnaryOp::Abs && range.lo > 0) return {result, x.form, widened};
  if ((op != UnaryOp::Sqrt && !is_library_function(op)) || !is_inexact(result.real)) return {result, nullptr, widened};

  const Interval seen = intervals_.as_argument(type, x.bounds);
  const Operand operand = operand_of(x, seen, slope_of(op, seen));
  const double ulps = op == UnaryOp::Sqrt ? 1 : library_ulps(library_error(model_.libm, op, type, seen.hi));
  const Interval at_centre = real(op, Interval::of(operand.centre));
  return with_form(result, linearised(at_centre, {&operand, 1}, error_of(result.real, type, ulps)), type);
}

Correlated AffineArithmetic::binary(BinaryOp op, Type type, const Correlated& a, const Correlated& b) const {
  const Bounded result = intervals_.binary(op, type, a.bounds, b.bounds);
  const bool chooses = op == BinaryOp::Min || op == BinaryOp::Max;
  Correlated unrelated{result, nullptr, chooses && (a.widened || b.widened)};
  if ((!a.form && !b.form) || ir::is_comparison(op) || op == BinaryOp::Modulo) return unrelated;
  const Interval x = a.bounds.real, y = b.bounds.real;
  if (!is_ordinary(x) || !is_ordinary(y) || !is_inexact(result.real)) return unrelated;
  if (chooses) {
    if (x.hi >= y.lo && y.hi >= x.lo) return unrelated;
    return {result, (x.hi < y.lo) == (op == BinaryOp::Min) ? a.form : b.form, unrelated.widened};
  }

  const Interval seen_x = intervals_.as_operand(op, type, a.bounds, false);
  const Interval seen_y = intervals_.as_operand(op, type, b.bounds, true);
  if (!is_ordinary(seen_x) || !is_ordinary(seen_y)) return unrelated;
  const auto [by_x, by_y] = slopes_of(op, seen_x, seen_y);
  const std::array operands{operand_of(a, seen_x, by_x), operand_of(b, seen_y, by_y)};
  // As products, a power errs by up to 8 ulp for each factor.
  const double ulps = ir::is_power(op) ? library_ulps(power_error(model_.libm, type) + 8 * y.magnitude()) : 1;
  const Interval at_centres = real(op, Interval::of(operands[0].centre), Interval::of(operands[1].centre));
  return with_form(result, linearised(at_centres, operands, error_of(result.real, type, ulps)), type);
}

void AffineArithmetic::evaluated(Correlated& x, const ir::Expr& expr, const ir::Index3& point) const {
  intervals_.evaluated(x.bounds, expr, point);
  if (ir::leaves_column(expr)) x.form = nullptr;
}

void AffineArithmetic::stored_in(Correlated& x, const Place& place, const ir::Stmt& stmt) {
  const Type type = program_.fields[place.field].type;
  if (!is_float(type) || !is_inexact(x.bounds.real) || !carried_.contains({&stmt, place.field})) return;
  AffineForm form = with_own_unknown(x.form ? *x.form : AffineForm{{}, x.bounds.real}, ++unknowns_,
                                     error_in(x.bounds.real, x.widened ? Type::Float32 : type));
  x.form = is_ordinary(form.range()) ? std::make_shared<const AffineForm>(std::move(form)) : nullptr;
}

}  // namespace plumbline::interp
