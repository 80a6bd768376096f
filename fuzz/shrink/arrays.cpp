#include "fuzz/shrink/arrays.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace plumbline::fuzz {
namespace {

using namespace ir;

double load(const Array& array, std::int64_t at) {
  return with_native_type(array.type, [&](auto zero) { return static_cast<double>(array.as<decltype(zero)>()[at]); });
}

void store(Array& array, std::int64_t at, double value) {
  with_native_type(array.type, [&](auto zero) {
    using T = decltype(zero);
    using Limits = std::numeric_limits<T>;
    T& element = array.as<T>()[at];
    if (Limits::is_integer && !(value > static_cast<double>(Limits::lowest()))) {
      element = std::isnan(value) ? zero : Limits::lowest();
    } else if (Limits::is_integer && value >= static_cast<double>(Limits::max())) {
      element = Limits::max();
    } else {
      element = static_cast<T>(value);
    }
  });
}

/// An array's length on each spatial axis, 1 where it lacks one, and the elements at each point.
struct Shape {
  Index3 lengths{1, 1, 1};
  std::int64_t per_point = 1;

  Shape(const Field& field, const Array& array) {
    std::size_t dimension = 0;
    for (const Axis& axis : kAxes) {
      if (field.axes.*axis.present) lengths.*axis.of = array.shape[dimension++];
    }
    for (const std::int64_t length : field.data_dims) per_point *= length;
  }
};

}  // namespace

Halo margins_of(const Field& field, const Argument& argument, Index3 domain) {
  const Shape shape(field, argument.array);
  Halo margins;
  for (const Axis& axis : kAxes) {
    if (!(field.axes.*axis.present)) continue;
    margins.before.*axis.of = argument.origin.*axis.of;
    margins.after.*axis.of = shape.lengths.*axis.of - argument.origin.*axis.of - domain.*axis.of;
  }
  return margins;
}

Argument blank_argument(const Field& field, Index3 domain, const Halo& margins) {
  Index3 origin;
  std::vector<std::int64_t> shape;
  for (const Axis& axis : kAxes) {
    if (!(field.axes.*axis.present)) continue;
    origin.*axis.of = margins.before.*axis.of;
    shape.push_back(std::max<std::int64_t>(1, origin.*axis.of + domain.*axis.of + margins.after.*axis.of));
  }
  shape.insert(shape.end(), field.data_dims.begin(), field.data_dims.end());
  return {Array::zeros(field.type, std::move(shape)), origin};
}

void copy_points(const Field& from_field, const Argument& from, Index3 shift, const Field& to_field, Argument& to) {
  if (from.array.size() == 0) return;
  const Shape source(from_field, from.array), target(to_field, to.array);
  const std::int64_t bytes = size_of(to.array.type);
  const auto nearest = [&](std::int64_t at, std::int64_t Index3::*axis) {
    return std::clamp<std::int64_t>(at - to.origin.*axis + shift.*axis + from.origin.*axis, 0,
                                    source.lengths.*axis - 1);
  };
  for (std::int64_t at = 0; at < to.array.size(); ++at) {
    const std::int64_t point = at / target.per_point, column = point / target.lengths.k;
    const std::int64_t i = nearest(column / target.lengths.j, &Index3::i);
    const std::int64_t j = nearest(column % target.lengths.j, &Index3::j);
    const std::int64_t k = nearest(point % target.lengths.k, &Index3::k);
    const std::int64_t old = ((i * source.lengths.j + j) * source.lengths.k + k) * source.per_point +
                             at % target.per_point % source.per_point;
    if (from.array.type == to.array.type) {
      std::memcpy(&to.array.bytes[at * bytes], &from.array.bytes[old * bytes], bytes);
    } else {
      store(to.array, at, load(from.array, old));
    }
  }
}

void refill(Array& array, const std::function<double(std::int64_t, double)>& value) {
  for (std::int64_t at = 0; at < array.size(); ++at) store(array, at, value(at, load(array, at)));
}

Call window(const Program& program, const Call& call, Index3 start, Index3 domain) {
  const std::vector<std::optional<Halo>> halos = compute_halos(program);
  Call result{domain, std::vector<Argument>(halos.size())};
  for (FieldId id = 0; id < halos.size(); ++id) {
    const Field& field = program.fields[id];
    const Argument& old = call.arguments[id];
    result.arguments[id] = blank_argument(field, domain, halos[id] ? margins_of(field, old, call.domain) : Halo{});
    if (halos[id]) copy_points(field, old, start, field, result.arguments[id]);
  }
  return result;
}

}  // namespace plumbline::fuzz
