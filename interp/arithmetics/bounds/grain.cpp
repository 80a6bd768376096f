#include "interp/arithmetics/bounds/grain.h"

#include <bit>

#include "interp/arithmetics/bounds/interval.h"

namespace plumbline::interp {
namespace {

Grain make_grain(long double mass, int quantum, int reach) {
  constexpr int kFar = 10'000;
  return {static_cast<float>(round_up(mass, Type::Float32)),
          static_cast<std::int16_t>(std::clamp(quantum, -kFar, kFar)),
          static_cast<std::int16_t>(std::min(reach, kFar))};
}

}  // namespace

int quantum_of(double x) {
  const auto bits = std::bit_cast<std::uint64_t>(std::abs(x));
  return std::max(static_cast<int>(bits >> 52), 1) - 1075 + std::countr_zero(bits | std::uint64_t{1} << 52);
}

Grain grain_of(double x) {
  if (x == 0) return {};
  const int quantum = quantum_of(x);
  return make_grain(std::ldexp(std::abs(x), -quantum), quantum, std::abs(quantum));
}

Grain grain_of_sum(Grain a, Grain b) {
  const int reach = std::max(a.reach, b.reach);
  if (a.mass == 0 || (b.mass != 0 && b.quantum < a.quantum)) std::swap(a, b);
  const long double coarse = b.mass == 0 ? 0 : std::ldexp(double{b.mass}, b.quantum - a.quantum);
  return make_grain(a.mass + coarse, a.quantum, reach);
}

Grain grain_of_product(Grain a, Grain b) {
  const double mass = a.mass == 0 || b.mass == 0 ? 0 : double{a.mass} * b.mass;
  // A zero hides the size of the other factor, which a backend may still multiply by something else first.
  const int hidden = mass == 0 && a.mass + b.mass > 0 ? std::min(std::ilogb(a.mass + b.mass), 1000) + 1 : 0;
  return make_grain(mass, a.quantum + b.quantum, a.reach + b.reach + hidden);
}

bool is_exact(Grain grain, Type type) {
  const bool single = type == Type::Float32;
  return grain.mass <= (single ? 0x1p24 : 0x1p53) && grain.reach + format_of(type).digits < (single ? 126 : 1022);
}

}  // namespace plumbline::interp
