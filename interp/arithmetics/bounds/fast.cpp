#include "interp/arithmetics/bounds/fast.h"

namespace plumbline::interp {
namespace {

using ir::BinaryOp;

constexpr Bounded kAnything{.real = {-kInfinity, kInfinity, true}, .grain = {}};

/// Nothing where the operation may be approximated.
std::optional<Grain> grain_of_result(BinaryOp op, const Bounded& a, const Bounded& b) {
  if (op == BinaryOp::Add || op == BinaryOp::Subtract) return grain_of_sum(a.grain, b.grain);
  if (op == BinaryOp::Multiply) return grain_of_product(a.grain, b.grain);
  if (op != BinaryOp::Divide || grain_of(b.real.lo).mass != 1) return std::nullopt;
  const auto quantum = static_cast<std::int16_t>(-quantum_of(b.real.lo));
  return grain_of_product(a.grain, {1, quantum, std::max(b.grain.reach, grain_of(b.real.lo).reach)});
}

/// For `+ - * /` where they are exact.
Interval exact_result(BinaryOp op, double a, double b) {
  const double sum = op == BinaryOp::Add ? a + b : a - b, product = op == BinaryOp::Multiply ? a * b : a / b;
  const double value = op <= BinaryOp::Subtract ? sum : product;
  return value == 0 ? with_both_zeros(Interval::nothing()) : Interval::of(value);
}

}  // namespace

Bounded fast_number(Interval value, Type type) {
  if (!value.has_numbers() || (value.is_point() && std::isinf(value.lo))) return {.real = value, .grain = {}};
  if (!is_known(value) || (value.lo != 0 && std::abs(value.lo) < format_of(type).least_normal)) return kAnything;
  return {.real = value.lo == 0 ? with_both_zeros(value) : value, .grain = grain_of(value.lo)};
}

Bounded fast_binary(BinaryOp op, Type type, const Bounded& a, const Bounded& b) {
  const bool known = is_known(a.real) && is_known(b.real);
  if (ir::is_comparison(op)) {
    // A backend may move terms from one side to the other.
    const bool safe = known && (!(a.is_compound || b.is_compound) || is_exact(grain_of_sum(a.grain, b.grain), type));
    return {.integer = safe ? compare(op, a.real, b.real) : IntegerRange{0, 1}, .grain = {}};
  }
  if (!known) return kAnything;
  if (op == BinaryOp::Min || op == BinaryOp::Max) return (a.real.lo < b.real.lo) == (op == BinaryOp::Min) ? a : b;
  const std::optional<Grain> grain = grain_of_result(op, a, b);
  if (!grain || !is_exact(*grain, type)) return kAnything;
  return {.real = exact_result(op, a.real.lo, b.real.lo), .grain = *grain, .is_compound = true};
}

Bounded fast_join(const Bounded& a, const Bounded& b) {
  const Interval both = hull(a.real, b.real);
  if (!is_known(both)) return kAnything;
  const bool is_compound = a.is_compound || b.is_compound;
  return {.real = both, .grain = is_compound ? grain_of_sum(a.grain, b.grain) : a.grain, .is_compound = is_compound};
}

}  // namespace plumbline::interp
