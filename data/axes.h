// Decides which dimension of a stored array is which axis of a field.
#pragma once

#include "data/data_file.h"
#include "support/text.h"

namespace plumbline::data {

/// Why one array cannot be used. It continues a sentence that begins with the array's name.
struct Unusable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Dimension {
  std::string name;
  std::int64_t length = 0;
};

/// What `--axes` says of `parameter`, less the axes that it lacks. Empty if it says nothing.
[[nodiscard]] std::string stated_axes(const Parameter& parameter, const DataLayout& layout);

/// For each axis and then each data dimension of `parameter`, its place among `stored`. All others have length 1.
/// Throws `Unusable` rather than guess.
[[nodiscard]] std::vector<std::size_t> match_axes(const Parameter& parameter, const std::vector<Dimension>& stored,
                                                  const DataLayout& layout);

/// Throws `Unusable` if it would change a value, but for those that `mask` flags, if it is given.
[[nodiscard]] Array converted(Array stored, Type type, const Array* mask);

}  // namespace plumbline::data
