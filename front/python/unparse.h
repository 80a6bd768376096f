// From the tree back to Python.
#pragma once

#include "front/python/function.h"

namespace plumbline::front {

/// With no more parentheses than it needs.
[[nodiscard]] std::string unparse(const Node& node);

/// The `def`, without its decorators. Its statements are assignments, branches, calls, `return` and `pass`.
[[nodiscard]] std::string unparse(const Function& function);

/// Calls `visit` on each expression that a statement of `body` holds, in nested ones too.
template <class Statements, class Visit>
void for_each_part(Statements& body, const Visit& visit) {
  for (auto& statement : body) {
    for (auto& part : statement.parts) visit(part);
    for_each_part(statement.body, visit);
    for_each_part(statement.otherwise, visit);
  }
}

}  // namespace plumbline::front
