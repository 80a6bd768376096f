// Arrays as the layers of one, along a last dimension.
#pragma once

#include "data/array.h"

namespace plumbline::fuzz {

/// The layers have one type and rank. Those that are smaller are filled up with zeros, at the far end of each axis.
[[nodiscard]] Array stacked(const std::vector<const Array*>& layers);

/// What `stacked` was given, if that differed from the other layers only in its last lengths, `data_dims`.
[[nodiscard]] Array layer_of(const Array& stack, std::int64_t layer, const std::vector<std::int64_t>& data_dims);

}  // namespace plumbline::fuzz
