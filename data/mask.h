#pragma once

#include "data/array.h"

namespace plumbline::data {

/// The elements of an array that its file marks as missing. There is at least one.
struct Mask {
  Array flags;  ///< Bools, in the array's shape.
  std::int64_t count = 0;
  std::string cause;  ///< What marks the first of them, as in "its `_FillValue`".

  [[nodiscard]] bool operator[](std::int64_t index) const { return flags.as<bool>()[index]; }
  [[nodiscard]] bool covers_all() const { return count == flags.size(); }
};

/// By parameter.
using Masks = std::map<std::string, Mask>;

}  // namespace plumbline::data
