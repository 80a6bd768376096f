// How GTScript spells operations. The parser, the printer and diagnostics share these tables.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/program.h"

namespace plumbline::ir {

/// `-`, `not`, or a built-in function's name.
[[nodiscard]] std::string_view spelling_of(UnaryOp op);
/// An operator, `min` or `max`.
[[nodiscard]] std::string_view spelling_of(BinaryOp op);
/// As in `reduce_sum`.
[[nodiscard]] std::string_view spelling_of(ReduceKind kind);
/// As in `IJK`; empty for no axes.
[[nodiscard]] std::string spelling_of(Axes axes);

[[nodiscard]] std::optional<UnaryOp> unary_op_named(std::string_view spelling);
[[nodiscard]] std::optional<BinaryOp> binary_op_named(std::string_view spelling);
[[nodiscard]] std::optional<ReduceKind> reduction_named(std::string_view spelling);

/// Whether Python reserves `name`.
[[nodiscard]] bool is_python_keyword(std::string_view name);

}  // namespace plumbline::ir
