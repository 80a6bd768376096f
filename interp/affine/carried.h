#pragma once

#include "ir/program.h"

namespace plumbline::interp {

/// By field: whether a sweep, a scan or a loop passes it from one level or round to the next.
[[nodiscard]] std::vector<bool> carried_fields(const ir::Program& program);

}  // namespace plumbline::interp
