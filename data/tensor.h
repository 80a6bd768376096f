// An array as xtensor sees it. xtensor is slow to compile, so only source files include this.
#pragma once

#if __has_include(<xtensor/containers/xadapt.hpp>)
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/core/xnoalias.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/views/xstrided_view.hpp>
#else
#include <xtensor/xadapt.hpp>
#include <xtensor/xmanipulation.hpp>
#include <xtensor/xnoalias.hpp>
#include <xtensor/xstrided_view.hpp>
#endif

#include "data/array.h"

namespace plumbline::data {

/// A view of the elements of an `Array`, const or not, as `T`s.
template <class T, class AnyArray>
[[nodiscard]] auto tensor_of(AnyArray& array) {
  const auto elements = array.template as<T>();
  return xt::adapt(elements.data(), elements.size(), xt::no_ownership(),
                   std::vector<std::size_t>(array.shape.begin(), array.shape.end()));
}

/// Calls `action` with a zero of the unsigned type that is as wide as `type`. Moved as those, a NaN keeps its bits.
template <class Action>
void with_bits_of(Type type, const Action& action) {
  switch (size_of(type)) {
    case 1: return action(std::uint8_t{});
    case 2: return action(std::uint16_t{});
    case 4: return action(std::uint32_t{});
    default: return action(std::uint64_t{});
  }
}

}  // namespace plumbline::data
