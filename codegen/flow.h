// How values flow through the statements that one point runs.
#pragma once

#include <set>

#include "ir/program.h"

namespace plumbline::codegen {

struct Flow {
  std::set<ir::FieldId> written;    ///< The fields whose element at the point itself is written on every path.
  std::vector<ir::Access> exposed;  ///< The reads that may see a value from before the statements.
};

[[nodiscard]] Flow flow_of(const ir::Body& body);

}  // namespace plumbline::codegen
