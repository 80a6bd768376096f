#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <utility>

#include "data/axes.h"

namespace plumbline::data {

/// A long double holds every value of every `Type`.
Array converted(Array stored, Type type, const Array* mask) {
  if (stored.type == type) return stored;
  if (stored.type == Type::Float32 && type == Type::Float64) {
    throw Unusable("is stored as float32 but declared float64, so it has lost digits: save it in full");
  }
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
      if (mask && mask->as<bool>()[n]) continue;
      throw Unusable(fmt::format("is stored as {} and holds {}, which the declared {} cannot", name_of(stored.type),
                                 static_cast<double>(value), name_of(type)));
    }
  });
  return result;
}

}  // namespace plumbline::data
