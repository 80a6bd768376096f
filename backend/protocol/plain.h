// Plumbline's additions, rewritten as GTScript that GT4Py reads.
#pragma once

#include "ir/program.h"

namespace plumbline::backend {

/// Whether `program` has a `for` loop, a scan, a reduction or a `Scalar` parameter.
[[nodiscard]] bool has_additions(const ir::Program& program);

/// A program with the same parameters and the same `ieee` result, parsed from its own printed text. It may need up to
/// two more levels. Throws `Unsupported` for a reduction along I or J.
[[nodiscard]] ir::Program without_additions(const ir::Program& program);

}  // namespace plumbline::backend
