#pragma once

#include "codegen/emit/expression.h"

namespace plumbline::cpu {

/// What the generated routines need before them, in place of headers. With `simd` that includes `VECTOR`, the bytes of
/// the machine's widest vector, and the macros that prefetch and store vectors.
[[nodiscard]] std::string write_prelude(const codegen::ExpressionWriter& expressions, bool simd);

}  // namespace plumbline::cpu
