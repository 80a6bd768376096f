// Rebuilds a program through the typing rules, so that an edit may change a type and all around it follows.
#pragma once

#include <functional>
#include <optional>

#include "ir/program.h"

namespace plumbline::fuzz {

/// Each hook may be empty. What `expr` and `stmt` return is rebuilt in turn, but is not itself offered to the hook.
struct Rewrite {
  std::function<ir::ExprRef(const ir::Expr&)> expr;              ///< Null keeps the expression.
  std::function<std::optional<ir::Body>(const ir::Stmt&)> stmt;  ///< Nothing keeps the statement.
  std::function<void(ir::Access&)> access;                       ///< Sees reads and the targets of assignments.
  std::function<ir::FieldId(ir::FieldId)> field;                 ///< Runs last.
};

/// Puts `body` in place of `old`, which is known by its address.
[[nodiscard]] Rewrite replacing(const ir::Stmt& old, ir::Body body);

/// Rewrites the computations of `program`, whose fields are already the new ones. Branches, loops, blocks and
/// computations that are left empty go. Throws `IllegalProgram` if the result is ill typed.
void rebuild(ir::Program& program, const Rewrite& rewrite);

}  // namespace plumbline::fuzz
