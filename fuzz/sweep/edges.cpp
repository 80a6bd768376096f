#include "fuzz/sweep/edges.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace plumbline::fuzz::sweep {
namespace {

static_assert(std::numeric_limits<Exact>::digits >= 64);

Exact two_to(int power) { return std::ldexp(Exact{1}, power); }

void add_once(std::vector<Exact>& values, Exact value) {
  const auto is_same = [&](Exact other) {
    return std::isnan(value) ? std::isnan(other) : other == value && std::signbit(other) == std::signbit(value);
  };
  if (std::ranges::none_of(values, is_same)) values.push_back(value);
}

std::vector<Exact> held_by(Type type, const std::vector<Exact>& candidates) {
  std::vector<Exact> values;
  for (const Exact value : candidates) {
    if (holds(type, value)) add_once(values, is_float(type) ? value : value + 0);
  }
  return values;
}

std::vector<Exact> integer_edges(Type type) {
  const Exact end = two_to(8 * static_cast<int>(size_of(type)) - 1), root = std::floor(std::sqrt(end - 1));
  // The last rounds to float32 in another way if it passes through float64.
  return held_by(type, {1,
                        0,
                        -1,
                        2,
                        -2,
                        3,
                        -3,
                        7,
                        -7,
                        10,
                        39,
                        end - 1,
                        end - 2,
                        -end,
                        1 - end,
                        end / 2,
                        root,
                        127,
                        128,
                        -129,
                        256,
                        32768,
                        two_to(24) + 1,
                        -two_to(24) - 3,
                        two_to(31),
                        -two_to(31) - 1,
                        two_to(32) + 1,
                        two_to(53),
                        two_to(53) + 1,
                        -two_to(53) - 3,
                        two_to(60) + two_to(36) + 1});
}

template <class T>
std::vector<Exact> float_edges(Type type) {
  using Limits = std::numeric_limits<T>;
  const Exact whole = two_to(Limits::digits - 1), tie = 1 + two_to(-24);
  // clang-format off
  return held_by(type, {
      1, 0, -Exact{0}, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 2, -2, 3, -7, T(0.1), T(-1.0 / 3),
      std::nextafter(T(0.5), T(0)), 1 + Limits::epsilon(), Limits::epsilon() / 2, tie, tie + two_to(-52),
      whole - Exact{0.5}, whole + 1, two_to(24), two_to(31), two_to(53), -two_to(63),
      Limits::max(), -Limits::max(), Limits::min(), Limits::denorm_min(), -Limits::denorm_min(),
      Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()});
  // clang-format on
}

template <class T>
std::vector<Exact> with_neighbours(std::vector<Exact> centres) {
  constexpr double kPi = std::numbers::pi;
  using Narrow = std::numeric_limits<float>;
  // clang-format off
  centres.insert(centres.end(), {
      kPi / 4, kPi / 2, kPi, 1e22, 1e-8, 1e-20, 4, 8, 27, 1000, 3.5, 127.5, 128.5, 32767.5, 2147483647.5,
      9.2, 19.1, 26.5, 27.3, 35.04, 88.72, 89.4, 103.9, 170.5, 171.6, 709.78, 710.4, 745.1,
      Narrow::max(), Narrow::max() + two_to(103), Narrow::denorm_min(), two_to(-150)});
  // clang-format on
  constexpr T kInfinity = std::numeric_limits<T>::infinity();
  std::vector<Exact> values;
  for (const Exact centre : centres) {
    const auto at = static_cast<T>(centre);
    for (const T near : {at, std::nextafter(at, kInfinity), std::nextafter(at, -kInfinity)}) {
      add_once(values, near);
      add_once(values, -near);
    }
  }
  return values;
}

}  // namespace

bool holds(Type type, Exact value) {
  if (type == Type::Bool) return value == 0 || value == 1;
  if (type == Type::Float32) return std::isnan(value) || static_cast<float>(value) == value;
  if (type == Type::Float64) return std::isnan(value) || static_cast<double>(value) == value;
  const Exact end = two_to(8 * static_cast<int>(size_of(type)) - 1);
  return value >= -end && value < end && value == std::trunc(value);
}

std::vector<Exact> edges_of(Type type) {
  if (type == Type::Bool) return {1, 0};
  if (is_integer(type)) return integer_edges(type);
  return type == Type::Float32 ? float_edges<float>(type) : float_edges<double>(type);
}

std::vector<Exact> fine_edges_of(Type type) {
  std::vector<Exact> values = edges_of(type);
  if (is_float(type)) return type == Type::Float32 ? with_neighbours<float>(values) : with_neighbours<double>(values);
  for (const Exact edge : edges_of(type)) values.insert(values.end(), {edge - 1, edge + 1, -edge});
  return held_by(type, values);
}

}  // namespace plumbline::fuzz::sweep
