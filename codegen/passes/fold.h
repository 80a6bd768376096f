#pragma once

#include <map>

#include "ir/program.h"

namespace plumbline::codegen {

/// The integers and bools that fields are known to hold at the current point.
using Constants = std::map<ir::FieldId, std::int64_t>;

/// The value of an integer or bool literal.
[[nodiscard]] std::optional<std::int64_t> constant_of(const ir::Expr& expr);

/// Whether `access` is the one element that its field has at the current point.
[[nodiscard]] bool is_centre(const ir::Access& access);

/// `expr` with what is known of integers and bools worked out. Floats are left alone, and so is what would overflow.
[[nodiscard]] ir::ExprRef fold(const ir::ExprRef& expr, const Constants& constants);

/// `expr` as seen from the point at that offset along I and J. It has no run-time index.
[[nodiscard]] ir::ExprRef moved(const ir::ExprRef& expr, ir::Offset by, const ir::Program& program);

}  // namespace plumbline::codegen
