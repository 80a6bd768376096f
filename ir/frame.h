#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ir/call.h"

namespace plumbline::ir {

/// A parameter as it lies in the caller's memory, in any layout. Strides count elements, and are 0 on missing axes.
struct View {
  std::span<std::byte> memory;  ///< All that the array occupies, halo and padding included. Empty if it is unused.
  std::int64_t origin = 0;      ///< Of point (0, 0, 0), in elements from the start of `memory`; may lie outside it.
  Index3 strides;
  std::vector<std::int64_t> data_strides;
};

/// A call laid out in memory, for a backend to run in place.
struct Frame {
  Index3 domain;
  std::vector<View> views;  ///< By `FieldId`, one a parameter, scalars included.
};

}  // namespace plumbline::ir
