#pragma once

#include "ir/opt/emit/expression.h"

namespace plumbline::cpu {

/// What the generated routines need before them, in place of headers. With `simd` that includes `VECTOR`, the bytes of
/// the machine's widest vector, and the macros that prefetch and store vectors.
[[nodiscard]] std::string write_prelude(const opt::ExpressionWriter& expressions, bool simd);

}  // namespace plumbline::cpu
