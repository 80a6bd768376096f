#include "fuzz/generator/value.h"

#include <fmt/format.h>

namespace plumbline::fuzz::generator {
namespace {

std::string operand(const Value& value, Binding least) {
  return value.binding < least ? "(" + value.text + ")" : value.text;
}

Binding tighter(Binding binding) { return static_cast<Binding>(static_cast<int>(binding) + 1); }

Range spanning(std::initializer_list<double> corners, double noise) {
  return {std::min(corners), std::max(corners), noise};
}

/// A left-associative operation, which rounds if it is on floats.
Value infix(const Value& a, std::string_view op, const Value& b, Binding binding, Range range) {
  const Type type = promote(a.type, b.type);
  if (is_float(type)) range.noise += range.magnitude();
  range.special = a.range.special || b.range.special;
  range.doubtful = a.range.doubtful || b.range.doubtful;
  return {fmt::format("{} {} {}", operand(a, binding), op, operand(b, tighter(binding))), type, range, binding};
}

Value extreme(std::string_view function, const Value& a, const Value& b, double lo, double hi) {
  return {fmt::format("{}({}, {})", function, a.text, b.text),
          promote(a.type, b.type),
          {lo, hi, std::max(a.range.noise, b.range.noise), false, a.range.doubtful || b.range.doubtful}};
}

}  // namespace

Range hull(Range a, Range b) {
  return {std::min(a.lo, b.lo), std::max(a.hi, b.hi), std::max(a.noise, b.noise), a.special || b.special,
          a.doubtful || b.doubtful};
}

Value literal(double number, Type type) {
  std::string text = fmt::format("{}", number);
  if (type == Type::Bool) text = number != 0 ? "True" : "False";
  if (is_float(type) && text.find_first_of(".e") == std::string::npos) text += ".0";
  return {text, type, {number, number}, std::signbit(number) ? Binding::Sign : Binding::Atom};
}

Value operator+(const Value& a, const Value& b) {
  const Range x = a.range, y = b.range;
  return infix(a, "+", b, Binding::Sum, {x.lo + y.lo, x.hi + y.hi, x.noise + y.noise});
}

Value operator-(const Value& a, const Value& b) {
  const Range x = a.range, y = b.range;
  return infix(a, "-", b, Binding::Sum, {x.lo - y.hi, x.hi - y.lo, x.noise + y.noise});
}

Value operator*(const Value& a, const Value& b) {
  const Range x = a.range, y = b.range;
  const double noise = x.noise * y.magnitude() + y.noise * x.magnitude();
  return infix(a, "*", b, Binding::Product, spanning({x.lo * y.lo, x.lo * y.hi, x.hi * y.lo, x.hi * y.hi}, noise));
}

Value operator/(const Value& a, const Value& b) {
  const Range x = a.range, y = b.range;
  const double least = std::min(std::abs(y.lo), std::abs(y.hi));
  const double noise = (x.noise + y.noise * x.magnitude() / least) / least;
  Value promoted = a;
  promoted.type = promote(a.type, Type::Float32);
  return infix(promoted, "/", b, Binding::Product,
               spanning({x.lo / y.lo, x.lo / y.hi, x.hi / y.lo, x.hi / y.hi}, noise));
}

Value operator%(const Value& a, const Value& b) {
  const double gap = is_float(promote(a.type, b.type)) ? 0 : 1;
  return infix(a, "%", b, Binding::Product, b.range.lo > 0 ? Range{0, b.range.hi - gap} : Range{b.range.lo + gap, 0});
}

Value operator-(const Value& a) {
  return {"-" + operand(a, Binding::Power),
          a.type,
          {-a.range.hi, -a.range.lo, a.range.noise, a.range.special, a.range.doubtful},
          Binding::Sign};
}

Value power(const Value& a, const Value& b) {
  const Range x = a.range, y = b.range;
  Range range = spanning({std::pow(x.lo, y.lo), std::pow(x.lo, y.hi), std::pow(x.hi, y.lo), std::pow(x.hi, y.hi)}, 0);
  if (x.lo < 0) range = hull(range, {});
  range.doubtful = x.doubtful || y.doubtful;
  const Type type = promote(a.type, b.type);
  if (is_float(type)) {
    const double scale = x.lo > 0 ? x.lo : std::max(x.magnitude(), 1.0);
    range.noise = range.magnitude() * (4 + y.magnitude() * x.noise / scale + 2 * y.noise);
  }
  return {operand(a, Binding::Atom) + " ** " + operand(b, Binding::Sign), type, range, Binding::Power};
}

Value absolute(const Value& a) {
  const Range x = a.range;
  return apply("abs", a, a.type, {std::max({x.lo, -x.hi, 0.0}), x.magnitude(), x.noise, x.special});
}

Value minimum(const Value& a, const Value& b) {
  return extreme("min", a, b, std::min(a.range.lo, b.range.lo), std::min(a.range.hi, b.range.hi));
}

Value maximum(const Value& a, const Value& b) {
  return extreme("max", a, b, std::max(a.range.lo, b.range.lo), std::max(a.range.hi, b.range.hi));
}

Value select(const Value& condition, const Value& if_true, const Value& if_false) {
  Range range = hull(if_true.range, if_false.range);
  range.doubtful |= condition.range.doubtful;
  return {
      fmt::format("{} if {} else {}", operand(if_true, Binding::Or), operand(condition, Binding::Or), if_false.text),
      promote(if_true.type, if_false.type), range, Binding::Select};
}

Value relation(const Value& a, std::string_view op, const Value& b) {
  const Binding binding = op == "or" ? Binding::Or : op == "and" ? Binding::And : Binding::Compare;
  return {fmt::format("{} {} {}", operand(a, tighter(binding)), op, operand(b, tighter(binding))),
          Type::Bool,
          {0, 1, 0, false, a.range.doubtful || b.range.doubtful},
          binding};
}

Value negation(const Value& a) {
  return {"not " + operand(a, Binding::Not), Type::Bool, {0, 1, 0, false, a.range.doubtful}, Binding::Not};
}

Value apply(std::string_view function, const Value& a, Type type, Range range) {
  range.doubtful |= a.range.doubtful;
  return {fmt::format("{}({})", function, a.text), type, range};
}

}  // namespace plumbline::fuzz::generator
