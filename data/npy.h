// NumPy's `.npy` format, versions 1.0 to 3.0: a preamble, a Python dict that describes the array, and its elements.
#pragma once

#include <functional>
#include <stdexcept>

#include "data/array.h"

namespace plumbline::data {

/// The bytes break the format. The message continues "the array ...".
struct DamagedNpy : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The array may be sound, but Plumbline does not take it. The message continues "the array ...".
struct UnusableNpy : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Fills its argument with the next bytes, or throws.
using ByteSource = std::function<void(std::span<std::byte>)>;

/// Reads a file that claims to hold `size` bytes. Memory is touched only as far as the claim proves true.
[[nodiscard]] Array read_npy(const ByteSource& read, std::uint64_t size, std::int64_t max_bytes);

/// All that comes before the elements.
[[nodiscard]] std::string npy_header(const Array& array);

/// As Python prints a tuple: `()`, `(5,)`, `(4, 3)`.
[[nodiscard]] std::string spell_shape(const std::vector<std::int64_t>& shape);

}  // namespace plumbline::data
