#include "interp/arithmetics/witness/arithmetic.h"

#include "interp/arithmetics/functions.h"
#include "interp/arithmetics/ieee.h"
#include "interp/arithmetics/libm.h"

namespace plumbline::interp {
namespace {

using ir::BinaryOp;
using ir::UnaryOp;

std::uint64_t bits_of(double x) { return std::bit_cast<std::uint64_t>(std::abs(x)); }

/// `x`, moved away from zero by `steps` values of `type`. It stays finite, and keeps its sign.
double stepped(double x, Type type, std::int64_t steps) {
  const double size = std::abs(x);
  const double moved = type == Type::Float32
                           ? std::bit_cast<float>(std::bit_cast<std::int32_t>(static_cast<float>(size)) +
                                                  static_cast<std::int32_t>(steps))
                           : std::bit_cast<double>(std::bit_cast<std::int64_t>(size) + steps);
  return size != 0 && std::isfinite(size) && std::isfinite(moved) && moved > 0 ? std::copysign(moved, x) : x;
}

/// Counts the rounding of `x` among its terms. Below the normal numbers, the gaps no longer shrink.
void note_rounding(Witnessed& x, Type type) {
  if (!std::isfinite(x.value.real)) return;
  const double size = std::max(std::abs(x.value.real), format_of(type).least_normal);
  x.term = larger(x.term, {size, 0, type == Type::Float32});
}

/// Nothing is known of what an infinity or NaN leaves of a term.
Witnessed finished(Witnessed x) {
  if (std::isfinite(x.value.real) && std::isfinite(x.term.size)) [[likely]]
    return x;
  return {.value = x.value, .path = x.path, .fed_by_not_finite = x.fed_by_not_finite || !std::isfinite(x.value.real)};
}

}  // namespace

class WitnessArithmetic::Tosses {
 public:
  /// It does not matter which operand is which.
  Tosses(std::uint64_t seed, int operation, double a, double b)
      : bits_(mixed(mixed(seed + operation, std::min(bits_of(a), bits_of(b))), std::max(bits_of(a), bits_of(b)))) {}

  /// From 0 to 255. There are eight.
  int next() { return static_cast<int>(std::exchange(bits_, bits_ >> 8) & 255); }
  /// -1, 0 or 1.
  int next_step() { return next() % 3 - 1; }

 private:
  std::uint64_t bits_;
};

Witnessed WitnessArithmetic::from(const Witnessed& a, const Witnessed& b) {
  return {.path = joined(a.path, b.path), .fed_by_not_finite = a.fed_by_not_finite || b.fed_by_not_finite};
}

Witnessed WitnessArithmetic::decided(Witnessed sources, Scalar result, std::int64_t outcome) const {
  // Two conditions that both hold are two paths.
  const std::uint64_t decision = mixed(reinterpret_cast<std::uintptr_t>(expr_), outcome);
  return {.value = result,
          .path = static_cast<std::uint32_t>(mixed(decision, sources.path)),
          .fed_by_not_finite = sources.fed_by_not_finite};
}

std::uint64_t WitnessArithmetic::place() const {
  if (!manner_.varies_by_place) return manner_.seed;
  const std::int64_t site = expr_->pos.line * 4099 + expr_->pos.column * 131 + expr_->pos.length;
  return mixed(manner_.seed + site, (point_.i * 65537 + point_.j) * 65537 + point_.k);
}

Witnessed WitnessArithmetic::cast(const Witnessed& x, Type from, Type to) const {
  const Scalar value = Ieee::cast(x.value, from, to);
  if (!is_float(to) && is_float(from)) return decided(x, value, value.integer);
  Witnessed result = x;
  result.value = value;
  if (!is_float(from) || to >= from) return result;
  result.tail = x.is_product ? x.tail + (x.value.real - value.real) : 0;
  if (x.term.size > 0 || result.tail != 0) note_rounding(result, to);
  if (value.real != x.value.real) {
    Tosses tosses(manner_.seed, 0, x.value.real, 0);
    rearrange(result, to, tosses);
  }
  return finished(result);
}

Witnessed WitnessArithmetic::unary(UnaryOp op, Type type, const Witnessed& x) const {
  if (!is_float(type) || op <= UnaryOp::Abs) {
    Witnessed result = x;
    result.value = Ieee::unary(op, type, x.value);
    if (is_float(type) && std::signbit(result.value.real) != std::signbit(x.value.real)) result.tail = -x.tail;
    return result;
  }
  if (op < UnaryOp::Sqrt) {
    const Scalar value = Ieee::unary(op, type, x.value);
    return decided(x, value, op >= UnaryOp::IsNan ? value.integer : std::bit_cast<std::int64_t>(value.real + 0.0));
  }

  Tosses tosses(place(), 63 + static_cast<int>(op), x.value.real, 0);
  Witnessed argument = x, result = from(x, {});
  rearrange(argument, type, tosses);
  const double at = argument.value.real, value = Ieee::unary(op, type, argument.value).real;
  result.term = inherited_term(op, {at, argument.term}, value);
  if (op == UnaryOp::Sqrt) {
    const double root = std::sqrt(at), surplus = excess(root, root, at);
    round(result, type, {root, surplus<0, surplus> 0}, tosses);
  } else {
    // C fixes the results at zeros and infinities, such as `exp(0)`.
    call(result, type, value, at == 0 || std::isinf(at) ? 0 : library_error(model_.libm, op, type, at), tosses);
    if (manner_.library_restraint > 0 && may_underflow_early(model_.libm, op, type, at, at) && tosses.next() < 128) {
      result = decided(result, {.real = std::isnan(value) ? value : std::copysign(0.0, value)}, 0);
    }
  }
  return finished(result);
}

Witnessed WitnessArithmetic::binary(BinaryOp op, Type type, const Witnessed& a, const Witnessed& b) const {
  if (!is_float(type)) {
    Witnessed result = from(a, b);
    result.value = op == BinaryOp::Modulo ? modulo(type, a.value, b.value) : Ieee::binary(op, type, a.value, b.value);
    const bool is_signed = op == BinaryOp::Modulo && (a.value.integer < 0) != (b.value.integer < 0);
    return is_signed ? decided(result, result.value, result.value.integer) : result;
  }
  if (ir::is_comparison(op)) {
    const Scalar holds = Ieee::binary(op, type, a.value, b.value);
    return decided(from(a, b), holds, holds.integer);
  }
  return op == BinaryOp::Min || op == BinaryOp::Max ? chosen(op, type, a, b) : arithmetic(op, type, a, b);
}

Scalar WitnessArithmetic::modulo(Type type, Scalar a, Scalar b) const {
  if (manner_.choices.remainder == Remainder::Dividend) return Ieee::truncated_modulo(type, a, b);
  return Ieee::binary(BinaryOp::Modulo, type, a, b);
}

Witnessed WitnessArithmetic::chosen(BinaryOp op, Type type, const Witnessed& a, const Witnessed& b) const {
  const double x = a.value.real, y = b.value.real;
  bool takes_first = std::bit_cast<std::int64_t>(Ieee::binary(op, type, a.value, b.value).real) == a.value.integer;
  if (std::isunordered(x, y) || x == y) [[unlikely]] {
    const NanOperand rule = manner_.choices.nan;
    if (rule == NanOperand::First || rule == NanOperand::Second) takes_first = rule == NanOperand::First;
    if (rule == NanOperand::Dropped) takes_first = !std::isnan(x);
  }
  Witnessed result = takes_first ? a : b;
  result.fed_by_not_finite = a.fed_by_not_finite || b.fed_by_not_finite;
  if (std::isunordered(x, y)) result.path = decided(from(a, b), {}, takes_first).path;
  return result;
}

[[gnu::flatten]] Witnessed WitnessArithmetic::arithmetic(BinaryOp op, Type type, Witnessed a, Witnessed b) const {
  if (op == BinaryOp::Subtract) op = BinaryOp::Add, b.value.real = -b.value.real, b.tail = -b.tail;
  if (op == BinaryOp::Power && b.value.real == 2 && manner_.fuses_left > 0) op = BinaryOp::Multiply, b = a;
  Tosses tosses(place(), static_cast<int>(op), a.value.real, b.value.real);
  rearrange(a, type, tosses);
  if (!ir::is_power(op) || b.value.real != std::trunc(b.value.real)) rearrange(b, type, tosses);

  const double x = a.value.real, y = b.value.real;
  Witnessed result = from(a, b);
  const auto inherit = [&](double value) { result.term = inherited_term(op, {x, a.term}, {y, b.term}, value); };
  if (!std::isfinite(x) || !std::isfinite(y) || (op == BinaryOp::Divide && y == 0)) {
    result.value = op == BinaryOp::Modulo ? modulo(type, a.value, b.value) : Ieee::binary(op, type, a.value, b.value);
  } else if (op == BinaryOp::Add) {
    result.term = larger(a.term, b.term);
    add(result, type, a, b, tosses);
  } else if (op == BinaryOp::Multiply) {
    inherit(x * y);
    round(result, type, product_of(x, y), tosses);
    result.tail = std::fma(x, y, -result.value.real), result.is_product = true;
  } else if (op == BinaryOp::Divide) {
    inherit(x / y);
    round(result, type, y > 0 ? quotient_of(x, y) : -quotient_of(x, -y), tosses);
  } else if (ir::is_power(op)) {
    // The library's power is finite where a product on the way to a reciprocal overflows.
    if (op == BinaryOp::WholePower && tosses.next() % 2 == 0) op = BinaryOp::Power;
    const double value = Ieee::binary(op, type, a.value, b.value).real;
    inherit(value);
    call(result, type, value, x == 0 || x == 1 || y == 0 ? 0 : power_error(model_.libm, type), tosses);
  } else {
    const Scalar rest = modulo(type, a.value, b.value);
    result = decided(result, rest, std::bit_cast<std::int64_t>(std::nearbyint((x - rest.real) / y) + 0.0));
    inherit(rest.real);
  }
  return finished(result);
}

void WitnessArithmetic::add(Witnessed& result, Type type, const Witnessed& a, const Witnessed& b,
                            Tosses& tosses) const {
  const double x = a.value.real, y = b.value.real, sum = x + y;
  const int left = tosses.next(), right = tosses.next();
  const bool fuses_left = a.is_product && left < manner_.fuses_left;
  const bool fuses = fuses_left || (b.is_product && right < manner_.fuses_right);
  const double tail = manner_.keeps_sums_wide ? a.tail + b.tail : !fuses ? 0 : fuses_left ? a.tail : b.tail;
  if (!std::isfinite(sum)) return round(result, type, {sum}, tosses);
  const double lost = (std::abs(x) < std::abs(y) ? x - (sum - y) : y - (sum - x)) + tail;
  round(result, type, lost == 0 ? Nearest{sum} : sum_of(sum, lost), tosses);
  if (manner_.keeps_sums_wide) result.tail = sum - result.value.real + lost;
  // An FMA may take a negation in with it, and then gives the other zero.
  if (fuses && result.value.real == 0 && left % 4 == 0) result.value.real = -result.value.real;
}

void WitnessArithmetic::round(Witnessed& result, Type type, Nearest near, Tosses& tosses) const {
  const double nearest_value = nearest(near.value, type);
  result.value.real = nearest_value;
  if (!std::isfinite(nearest_value)) return;
  if (near.too_low || near.too_high || nearest_value != near.value) {
    const int toss = tosses.next();
    if (toss < manner_.outwards + manner_.inwards) {
      const bool upwards = (toss < manner_.outwards) != std::signbit(near.value);
      result.value.real = upwards ? near.up({type, true}) : near.down({type, true});
    }
    note_rounding(result, type);
  }
  rearrange(result, type, tosses);
}

void WitnessArithmetic::call(Witnessed& result, Type type, double value, int stated_error, Tosses& tosses) const {
  result.value.real = value;
  if (stated_error == 0) return;
  if (manner_.library_restraint > 0) {
    const std::int64_t step = std::max(1, stated_error / manner_.library_restraint);
    result.value.real = stepped(value, type, tosses.next_step() * step);
  }
  note_rounding(result, type);
}

void WitnessArithmetic::rearrange(Witnessed& x, Type type, Tosses& tosses) const {
  if (!manner_.rearranges || x.value.real == 0) return;
  const Format format = format_of(type);
  if (std::abs(x.value.real) < format.least_normal) {
    x.value.real = std::copysign(0.0, x.value.real), x.tail = 0;
    x.term = larger(x.term, {std::ldexp(format.least_normal, format.digits), 0, type == Type::Float32});
    return;
  }
  x.value.real = stepped(x.value.real, type, tosses.next_step() * manner_.step);
  note_rounding(x, type);
}

/// The terms of a reduction come from many places, so its tosses depend on none.
Witnessed WitnessArithmetic::folded(BinaryOp op, Type type, const Witnessed& total, const Witnessed& term) const {
  const bool rounds = op == BinaryOp::Add && is_float(type);
  if (!rounds) return binary(op, type, total, term);
  Tosses tosses(manner_.seed, static_cast<int>(op), total.value.real, term.value.real);
  Witnessed result = from(total, term), taken = term;
  rearrange(taken, type, tosses);
  result.term = larger(total.term, taken.term);
  // The bounds of a sum count on rounding to nearest.
  const Nearest near = sum_of(total.value.real, taken.value.real);
  result.value.real = nearest(near.value, type);
  if (near.too_low || near.too_high || result.value.real != near.value) note_rounding(result, type);
  return finished(result);
}

void WitnessArithmetic::accumulate(Total& total, BinaryOp op, Type type, const Witnessed& term) const {
  // An integer sum may overflow in another order, and has only one value.
  const auto lane = static_cast<std::size_t>(is_float(type) ? total.count++ / manner_.run % manner_.lanes : 0);
  if (lane == total.lanes.size()) total.lanes.push_back({total.identity.value});
  total.lanes[lane] = folded(op, type, total.lanes[lane], term);
}

Witnessed WitnessArithmetic::result(const Total& total, BinaryOp op, Type type) const {
  std::vector<Witnessed> parts = total.lanes;
  for (; parts.size() > 1; parts.resize((parts.size() + 1) / 2)) {
    for (std::size_t n = 0, half = (parts.size() + 1) / 2; n + half < parts.size(); ++n) {
      parts[n] = folded(op, type, parts[n], parts[n + half]);
    }
  }
  return parts.empty() ? total.identity : parts.front();
}

}  // namespace plumbline::interp
