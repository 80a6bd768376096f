// What the semantics asks of an arithmetic.
#pragma once

#include <concepts>

#include "interp/cause.h"
#include "interp/layout.h"
#include "interp/scalar.h"

namespace plumbline::interp {

enum class Truth : std::uint8_t { False, True, Either };

/// What a reduction starts as.
inline Scalar identity_of(ir::BinaryOp op, Type type) {
  if (op == ir::BinaryOp::Add) return is_float(type) ? Scalar{.real = 0.0} : Scalar{.integer = 0};
  if (is_float(type)) return {.real = op == ir::BinaryOp::Min ? kInfinity : -kInfinity};
  return {.integer = op == ir::BinaryOp::Min ? range_of(type).hi : range_of(type).lo};
}

/// Operations take the type of their operands. One that has no result throws `Fault`.
template <class A>
concept Arithmetic = requires(A a, typename A::Number x, typename A::Total total, Type type, ir::BinaryOp op) {
  /// Whether a number is one value. If not, it is a set of values, and the arithmetic also has
  /// `join(x, y, type, cause)`, which holds both, and `anything(type, cause)`.
  { A::kCertain } -> std::convertible_to<bool>;
  /// How many elements to hold at a time.
  { A::kCells } -> std::convertible_to<std::int64_t>;

  { a.number(Scalar{}, type) } -> std::same_as<typename A::Number>;
  { a.cast(x, type, type) } -> std::same_as<typename A::Number>;
  { a.unary(ir::UnaryOp{}, type, x) } -> std::same_as<typename A::Number>;
  { a.binary(op, type, x, x) } -> std::same_as<typename A::Number>;
  /// The values that a bool or an integer may have.
  { a.range(x) } -> std::same_as<IntegerRange>;

  /// A reduction by `Add`, `Min` or `Max`, which starts as `Total{identity}`.
  a.accumulate(total, op, type, x);
  { a.result(total, op, type) } -> std::same_as<typename A::Number>;
};

/// What the semantics tells an arithmetic that follows where values come from. These defaults ignore it.
template <class Number>
struct Heedless {
  /// That expression, whose operands have their values, is the next to be evaluated. It is no literal.
  static void evaluating(const ir::Expr&, const ir::Index3&) {}
  /// The number is the value of that expression at that point.
  static void evaluated(Number&, const ir::Expr&, const ir::Index3&) {}
  /// A condition or an index took part in choosing the first number.
  static void chosen_by(Number&, const Number&) {}
  /// A statement has made the number: it is about to store it, or has joined what its two sides stored.
  static void stored_by(Number&, Type, const ir::Stmt&) {}
  /// The next read or store is through that view, to that place.
  static void naming(const Layout&, const Place&) {}
  /// A statement is about to store the number there.
  static void stored_in(Number&, const Place&, const ir::Stmt&) {}
};

/// The defaults of an arithmetic whose numbers are single values.
template <class Derived, class Number>
struct CertainArithmetic : Heedless<Number> {
  static constexpr bool kCertain = true;
  using Total = Number;

  void accumulate(Number& total, ir::BinaryOp op, Type type, const Number& term) {
    total = static_cast<Derived*>(this)->binary(op, type, total, term);
  }
  static Number result(const Number& total, ir::BinaryOp, Type) { return total; }
};

}  // namespace plumbline::interp
