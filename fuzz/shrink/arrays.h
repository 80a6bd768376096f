// Cuts, grows and fills the arrays of a call.
#pragma once

#include <array>
#include <functional>

#include "ir/call.h"

namespace plumbline::fuzz {

/// One spatial axis, for code that treats the three alike.
struct Axis {
  bool ir::Axes::*present;
  std::int64_t ir::Index3::*of;
};
inline constexpr std::array<Axis, 3> kAxes{
    {{&ir::Axes::i, &ir::Index3::i}, {&ir::Axes::j, &ir::Index3::j}, {&ir::Axes::k, &ir::Index3::k}}};

/// The elements that `argument` holds around `domain`.
[[nodiscard]] ir::Halo margins_of(const ir::Field& field, const ir::Argument& argument, ir::Index3 domain);

/// An argument of zeros that covers `domain` and `margins`.
[[nodiscard]] ir::Argument blank_argument(const ir::Field& field, ir::Index3 domain, const ir::Halo& margins);

/// Gives each point `p` of `to` the value that `from` has at `p + shift`, or at the nearest point that it holds.
/// The two fields may differ in type, axes and data dimensions.
void copy_points(const ir::Field& from_field, const ir::Argument& from, ir::Index3 shift, const ir::Field& to_field,
                 ir::Argument& to);

/// Sets each element to `value` of its place in C order and its old value. Conversions saturate.
void refill(Array& array, const std::function<double(std::int64_t, double)>& value);

/// `call` on the part of its domain that starts at `start` and has the size `domain`. Arrays keep their margins.
[[nodiscard]] ir::Call window(const ir::Program& program, const ir::Call& call, ir::Index3 start, ir::Index3 domain);

}  // namespace plumbline::fuzz
