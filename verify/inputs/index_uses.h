// Which fields end up in an index, so that generated inputs can stay in range.
#pragma once

#include "ir/program.h"

namespace plumbline::verify {

struct IndexUse {
  std::optional<std::int64_t> length;  ///< Of the shortest data dimension that it indexes.
  bool level = false;                  ///< It feeds an absolute level.
  bool offset = false;                 ///< It feeds a run-time K offset.
  bool operator==(const IndexUse&) const = default;
};

/// By `FieldId`: the indices that its value feeds, directly or through assignments and the bounds of `for` loops.
[[nodiscard]] std::vector<IndexUse> find_index_uses(const ir::Program& program);

}  // namespace plumbline::verify
