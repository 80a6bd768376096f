// Random choices. RapidCheck makes and records each one, so they work only inside `rc::gen::exec`. It shrinks a choice
// towards zero, false or the first item: put the simplest there.
//
// Never draw in two arguments of one call. Compilers order them differently, and a seed must mean one program.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace plumbline::fuzz::generator {

/// From `lo` to `hi`, both included.
[[nodiscard]] int between(int lo, int hi);

[[nodiscard]] std::uint64_t any_bits();

[[nodiscard]] inline bool chance(int percent) { return percent > 0 && between(0, 99) >= 100 - percent; }

template <class T>
[[nodiscard]] T one_of(std::initializer_list<T> items) {
  return items.begin()[between(0, static_cast<int>(items.size()) - 1)];
}

template <class Items>
[[nodiscard]] typename Items::value_type one_of(const Items& items) {
  return items[between(0, static_cast<int>(items.size()) - 1)];
}

}  // namespace plumbline::fuzz::generator
