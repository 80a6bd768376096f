// Follows the elements that are masked in the inputs to the outputs.
#pragma once

#include "data/mask.h"
#include "interp/oracle.h"

namespace plumbline::interp {

/// What an `ieee` run left in an element of an output.
enum class Feed : std::uint8_t {
  Unwritten,
  Plain,
  Masked,  ///< A masked input fed or guarded its value.
};

/// By output, one for each element of its array.
using Feeds = std::map<std::string, std::vector<Feed>>;

/// Throws `NoMeaning`.
[[nodiscard]] Feeds follow_masks(const ir::Program& program, const ir::Call& call, const data::Masks& masks,
                                 const Limits& limits, const Columns& columns);

}  // namespace plumbline::interp
