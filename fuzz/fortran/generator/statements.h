// Statements. Each function writes one to the scope's body, and takes from the number that are left.
#pragma once

#include <optional>

#include "fuzz/fortran/generator/scope.h"

namespace plumbline::fuzz::fortran {

void write_statement(Scope& scope);
/// At least one statement, and at most `most` of this level.
void write_block(Scope& scope, int most);

/// Its text. The right side is likely to read `favoured`.
[[nodiscard]] std::string any_assignment(Scope& scope, const Shape& shape, std::optional<Variable> favoured = {});

/// Assigns a new local, which is then visible until the caller hides it.
[[nodiscard]] Variable write_temporary(Scope& scope);

void write_loop(Scope& scope);
void write_adjacent_loops(Scope& scope);
void write_loops_with_work_array(Scope& scope);
void write_marked_loops(Scope& scope);
void write_while(Scope& scope);
void write_call(Scope& scope);

}  // namespace plumbline::fuzz::fortran
