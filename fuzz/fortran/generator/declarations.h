// Variables come into being when a statement asks for one.
#pragma once

#include "fuzz/fortran/generator/scope.h"

namespace plumbline::fuzz::fortran {

struct Request {
  Sort sort = Sort::Double;
  Shape shape;                    ///< Of a part that it must have.
  Access access = Access::Read;   ///< Any variable can be read.
  std::set<std::string> avoided;  ///< Storage.
};

/// One that is visible, or a new one.
[[nodiscard]] Variable any_variable(Scope& scope, const Request& request);
[[nodiscard]] bool has_part(const Variable& variable, const Shape& shape);

[[nodiscard]] Variable any_cursor(Scope& scope, const std::set<std::string>& avoided = {});
[[nodiscard]] Variable any_permutation(Scope& scope, int length);

/// A variable with a new name, which is not yet declared. Its dimensions hold `shape`.
[[nodiscard]] Variable new_variable(Scope& scope, Sort sort, const Shape& shape, Access access);

/// Declares it, and makes it visible.
Variable add_dummy(Scope& scope, Variable variable);
Variable add_size(Scope& scope, const std::string& name, int value);
/// Only declares it, since it has no value yet.
Variable add_local(Scope& scope, Variable variable);
/// With no bounds, which it gets when it is allocated.
void add_allocatable(Scope& scope, const Variable& variable);
/// Gives the watched locals to the caller, at the end of the procedure.
void show_watched(Scope& scope);

/// From 0.25 to 2, or a small integer. It has no sign.
[[nodiscard]] std::string any_literal(Sort sort);

}  // namespace plumbline::fuzz::fortran
