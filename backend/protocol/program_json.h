#pragma once

#include "ir/program.h"
#include "support/json.h"

namespace plumbline::backend {

/// The simpler forms that statements are to have beside their own.
struct Lowerings {
  bool unrolled = false;  ///< Of `for` loops.
  bool steps = false;     ///< Of scans.
};

/// The typed program with its extents, as `program.json` of the backend protocol, for compilers of other languages.
[[nodiscard]] Json program_json(const ir::Program& program, Lowerings lowerings);

}  // namespace plumbline::backend
