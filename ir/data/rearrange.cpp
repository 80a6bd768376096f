#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <utility>

#include "ir/data/axes.h"

namespace plumbline::ir::data {
namespace {

Array transposed(const Array& stored, const std::vector<std::size_t>& order) {
  std::vector<std::int64_t> strides(stored.shape.size(), 1), shape, index(order.size());
  for (std::size_t axis = strides.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * stored.shape[axis];
  for (const std::size_t axis : order) shape.push_back(stored.shape[axis]);
  Array result = Array::zeros(stored.type, shape);
  with_native_type(stored.type, [&]<class T>(T) {
    const std::span<const T> from = stored.as<T>();
    std::int64_t at = 0;
    for (T& value : result.as<T>()) {
      value = from[at];
      for (std::size_t axis = order.size(); axis-- > 0;) {
        at += strides[order[axis]];
        if (++index[axis] < shape[axis]) break;
        at -= strides[order[axis]] * std::exchange(index[axis], 0);
      }
    }
  });
  return result;
}

/// A long double holds every value of every `Type`.
Array converted(const Array& stored, Type type) {
  Array result = Array::zeros(type, stored.shape);
  with_native_type(type, [&]<class T>(T) {
    for (std::int64_t n = 0; n < stored.size(); ++n) {
      const long double value =
          with_native_type(stored.type, [&]<class S>(S) -> long double { return stored.as<S>()[n]; });
      const bool in_range = std::isfinite(value)
                                ? value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max()
                                : is_float(type);
      if (in_range) result.as<T>()[n] = static_cast<T>(value);
      if (in_range && (result.as<T>()[n] == value || std::isnan(value))) continue;
      throw Unusable(fmt::format("is stored as {} and holds {}, which the declared {} cannot", name_of(stored.type),
                                 static_cast<double>(value), name_of(type)));
    }
  });
  return result;
}

}  // namespace

Array rearranged(const Array& stored, const std::vector<std::size_t>& order, Type type) {
  Array result = transposed(stored, order);
  if (stored.type == type) return result;
  if (stored.type == Type::Float32 && type == Type::Float64) {
    throw Unusable("is stored as float32 but declared float64, so it has lost digits: save it in full");
  }
  return converted(result, type);
}

}  // namespace plumbline::ir::data
