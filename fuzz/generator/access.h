// Reads and writes that keep to the rules on dependences and stay within what has a value.
#pragma once

#include <functional>

#include "fuzz/generator/draft.h"

namespace plumbline::fuzz::generator {

/// Constant K offsets, ends included. It is empty if `lo > hi`.
struct Window {
  int lo = 0, hi = 0;
};

/// The K offsets at which `variable` may be read here.
[[nodiscard]] Window window_of(const Draft& draft, const Variable& variable);
[[nodiscard]] bool is_readable(const Draft& draft, const Variable& variable);
/// Whether it may be read at an I or J offset here.
[[nodiscard]] bool is_shiftable(const Draft& draft, const Variable& variable);
[[nodiscard]] bool is_writable(const Draft& draft, const Variable& variable);

using Filter = std::function<bool(const Variable&)>;

/// A variable in scope that passes `filter`, or null. One whose value is still unused is the likeliest.
[[nodiscard]] Variable* pick(Draft& draft, const Filter& filter);

/// Reads it somewhere: at constant or run-time offsets, at an absolute level, or at the current point.
[[nodiscard]] Value read(Draft& draft, Variable& variable);
/// Reads it at `offset`, which must be allowed.
[[nodiscard]] Value read_at(Draft& draft, Variable& variable, ir::Offset offset = {});
/// Reads it at the current point and the given data indices.
[[nodiscard]] Value read_element(Draft& draft, Variable& variable, const std::string& indices);
/// Reads a neighbour, horizontal or vertical, if the rules allow one.
[[nodiscard]] Value read_neighbour(Draft& draft, Variable& variable);

/// Notes that the current step writes it, so that no later read races with that.
void claim(Draft& draft, Variable& variable);
/// Claims it, and gives the left-hand side of a store: maybe at a K offset, or at run-time indices.
[[nodiscard]] std::string target_of(Draft& draft, Variable& variable);

/// A readable input with values all over `range` that varies from point to point. It is declared if need be.
[[nodiscard]] Variable& varying_input(Draft& draft, bool integer, Range range);
/// Declares an input of a kind that the program lacks so far, or gives null.
[[nodiscard]] Variable* maybe_new_input(Draft& draft, Type type, Range range);
[[nodiscard]] std::vector<int> any_data_dims();

}  // namespace plumbline::fuzz::generator
