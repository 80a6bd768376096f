// The ways to make a program smaller or plainer. An edit need not leave it legal.
#pragma once

#include <functional>

#include "fuzz/shrink/specimen.h"

namespace plumbline::fuzz {

/// Changes a draft of the program that it was listed for, which must still exist. May throw `IllegalProgram`.
using Edit = std::function<void(Draft&)>;
using Edits = std::vector<Edit>;

/// Removes the top-level statements that cannot reach `output`.
[[nodiscard]] Edit keep_only_sources_of(const ir::Program& program, ir::FieldId output);

/// The top-level statements or, if `nested`, all others.
[[nodiscard]] std::vector<const ir::Stmt*> statements_of(const ir::Program& program, bool nested);
[[nodiscard]] Edit remove_statements(std::vector<const ir::Stmt*> statements);

/// Puts a body in place of its branch, loop or region, and takes parts off scans and reductions.
[[nodiscard]] Edits unwrappings(const ir::Program& program);

/// Plainer orders and intervals, and fewer computations.
[[nodiscard]] Edits block_edits(const ir::Program& program);

/// Puts an operand, a new input or a literal in place of an expression, the largest first.
[[nodiscard]] Edits expression_cuts(const ir::Program& program);

/// Stores a part of an assignment's value, of whatever type, in place of the whole.
[[nodiscard]] Edits stores_of_parts(const ir::Program& program);

/// Makes the whole program one store of one of its operations, on inputs in place of temporaries.
[[nodiscard]] Edits isolations(const ir::Program& program);

/// Puts `to` wherever the program has `from`.
[[nodiscard]] Edit swap_operator(ir::BinaryOp from, ir::BinaryOp to);

/// Puts a store of a condition or a subscript in place of the statement that holds it.
[[nodiscard]] Edits liftings(const ir::Program& program);

/// Plainer offsets, operators and literals.
[[nodiscard]] Edits detail_edits(const ir::Program& program);

/// Makes fields three-dimensional float64 parameters, a step at a time.
[[nodiscard]] Edits field_edits(const ir::Program& program);

/// Names each field after its part: `a`, `b`, `out`, `t`.
[[nodiscard]] Edit plain_names(const ir::Program& program);

}  // namespace plumbline::fuzz
