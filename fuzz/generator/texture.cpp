#include "fuzz/generator/texture.h"

#include <fmt/format.h>

#include <limits>

#include "front/case.h"

namespace plumbline::fuzz::generator {
namespace {

using ir::Index3;

/// Random numbers that depend on a seed and a point alone, by SplitMix64.
class Dice {
 public:
  explicit Dice(std::uint64_t seed, Index3 point = {}) : state_(seed) {
    for (const std::int64_t coordinate : {point.i, point.j, point.k}) state_ = bits() + coordinate;
  }

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }
  int between(int lo, int hi) { return lo + static_cast<int>(bits() % (hi - lo + 1)); }
  double within(const Range& range) {
    return range.lo + std::ldexp(static_cast<double>(bits() >> 11), -53) * (range.hi - range.lo);
  }

 private:
  std::uint64_t state_;
};

/// The same dice for all points of one box, whose sides have from `least` to `most` points.
Dice dice_of_box(std::uint64_t seed, Index3 point, int least, int most) {
  constexpr int kBeyondAnyHalo = 64;
  Dice grid(seed);
  for (std::int64_t* coordinate : {&point.i, &point.j, &point.k}) {
    *coordinate += kBeyondAnyHalo + grid.between(0, most);
    *coordinate /= grid.between(least, most);
  }
  return Dice(grid.bits(), point);
}

/// `value`, moved by a few times `step` of itself.
double nudged(double value, double step, Dice& dice) { return value * (1 + step * dice.between(-3, 3)); }

double level_at(Index3 point, const Painting& painting, double ulp) {
  Dice box = dice_of_box(painting.own_seed, point, 5, 9), own(painting.own_seed, point);
  const double height = box.within(painting.range);
  const int kind = box.between(0, 9);
  if (kind < 5) return height;
  if (kind < 7) return nudged(height, ulp, own);
  if (kind < 8) return height * (1 + ulp * box.within({30, 300}) * static_cast<double>(point.i + point.j - point.k));
  return own.within(painting.range);
}

double twin_at(Index3 point, const Painting& painting, double ulp) {
  Dice own(painting.own_seed, point);
  const double common = Dice(painting.call_seed + 1 + painting.texture.family, point).within(painting.range);
  const int kind = own.between(0, 99);
  if (kind < 70) return common;
  if (kind < 82) return nudged(common, ulp, own);
  return kind < 88 ? nudged(common, std::sqrt(ulp), own) : own.within(painting.range);
}

double patchy_at(Index3 point, const Painting& painting) {
  if (dice_of_box(painting.own_seed, point, 1, 4).between(0, 9) < 3) return 0;
  Dice own(painting.own_seed, point);
  const double value = own.within(painting.range);
  return own.between(0, 9) == 0 ? std::ldexp(value, -own.between(10, 40)) : value;
}

/// Built from powers of two, so that no library's rounding has a say in what a seed means.
double spread_at(Index3 point, const Painting& painting) {
  Dice own(painting.own_seed, point);
  const double mantissa = own.within({1, 2});
  return std::ldexp(mantissa, own.between(std::ilogb(painting.range.lo) + 1, std::ilogb(painting.range.hi) - 1));
}

bool is_land(Index3 point, const Painting& painting) {
  const Land land = painting.texture.land;
  Dice dice(painting.call_seed, {point.i, point.j, land == Land::Points ? point.k : 0});
  return land == Land::Seabed ? point.k < dice.between(-2, 5) : dice.between(0, 9) < 3;
}

double value_at(Index3 point, const Painting& painting, double ulp) {
  const Range& range = painting.range;
  const double fill = painting.texture.fill;
  switch (painting.texture.pattern) {
    case Pattern::Level: return std::clamp(level_at(point, painting, ulp), range.lo, range.hi);
    case Pattern::Twin: return std::clamp(twin_at(point, painting, ulp), range.lo, range.hi);
    case Pattern::Patchy: return patchy_at(point, painting);
    case Pattern::Spread: return spread_at(point, painting);
    case Pattern::Mask: return is_land(point, painting) ? fill : 1 - fill;
    case Pattern::Masked:
      if (is_land(point, painting)) return fill;
      break;
    case Pattern::None:
    case Pattern::Rough: break;
  }
  return Dice(painting.own_seed, point).within(range);
}

}  // namespace

std::string key_of(const Texture& texture) {
  if (texture == Texture{}) return "";
  return fmt::format(" {} {} {} {}", static_cast<int>(texture.pattern), texture.family, static_cast<int>(texture.land),
                     texture.fill);
}

void paint(ir::Argument& argument, ir::Axes axes, const Painting& painting) {
  const Index3 size = ir::from_axes(axes, argument.array.shape), origin = argument.origin;
  const std::int64_t rows = std::max<std::int64_t>(size.j, 1), levels = std::max<std::int64_t>(size.k, 1);
  with_native_type(argument.array.type, [&]<class T>(T) {
    std::int64_t at = 0;
    for (T& element : argument.array.as<T>()) {
      const Index3 point{at / levels / rows - origin.i, at / levels % rows - origin.j, at % levels - origin.k};
      element = static_cast<T>(value_at(point, painting, std::numeric_limits<T>::epsilon()));
      ++at;
    }
  });
}

}  // namespace plumbline::fuzz::generator
