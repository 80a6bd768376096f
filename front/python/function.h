// The syntax of a `def` written in GTScript or gt4py.next.
#pragma once

#include <optional>
#include <set>

#include "front/python/syntax.h"

namespace plumbline::front {

struct Statement {
  enum class Form {
    Assign,      ///< `[0] = [1]`; `[0] op= [1]` arrives as `[0] = [0] op [1]`.
    Declare,     ///< `[0]: [1] = [2]`; the value may be missing.
    If,          ///< `if [0]`
    While,       ///< `while [0]`
    For,         ///< `for [0] in [1]`
    With,        ///< `with [0], [1], ...`
    Return,      ///< `return [0]`
    Externals,   ///< `from __externals__ import [0], [1], ...`
    Expression,  ///< `[0]`
    Foreign,     ///< Python that is not GTScript. The text of `[0]` says what. An error unless `__INLINED` drops it.
  };
  Form form = Form::Foreign;
  SourcePos pos;
  std::vector<Node> parts;
  std::vector<Statement> body, otherwise;
  std::optional<SourcePos> else_pos;
  bool in_place = false;  ///< Written with `op=`.
};
using Form = Statement::Form;

struct Parameter {
  Node name;
  std::optional<Node> annotation, fallback;
};

struct Function {
  const Line* line = nullptr;
  Node name;
  std::vector<Parameter> parameters;
  std::size_t positional = 0;  ///< How many of the parameters come before a `*`.
  std::optional<Node> result;  ///< Its annotation.
  std::vector<Statement> body;
  std::set<std::string> assigned;  ///< The names that it binds other than with `op=`.
  std::vector<SourcePos> returns;
};

/// By spelling alone, so that no other decorator in the file is ever parsed.
[[nodiscard]] bool decorated_with(const Line& def, std::string_view name);

/// Throws `InputError`.
[[nodiscard]] Function parse_function(const Line& def);

}  // namespace plumbline::front
