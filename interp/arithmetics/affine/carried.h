#pragma once

#include <set>

#include "ir/program.h"

namespace plumbline::interp {

using Stores = std::set<std::pair<const ir::Stmt*, ir::FieldId>>;

/// The stores of a recurrence: a sweep, a scan or a loop passes their value on to a later run of themselves. No backend
/// can compute such a value anew for each use.
[[nodiscard]] Stores carried_stores(const ir::Program& program);

}  // namespace plumbline::interp
