// Expressions as text, in the part of C++ that CUDA shares.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "ir/expr.h"

namespace plumbline::codegen {

/// The C++ type that holds a value of `type` in memory. A bool is a byte, as garbage may lie there.
[[nodiscard]] std::string_view memory_type(Type type);
[[nodiscard]] std::string_view value_type(Type type);

/// A function of C's maths library, by its name for doubles.
struct MathFunction {
  std::string name;
  int arity = 1;
  bool operator<(const MathFunction& other) const { return name < other.name; }
};

/// A backend defines four macros for it: `double_from_bits(bits)`, `float_from_bits(bits)`, `truncated(T, x)` and
/// `to_float32(x)`.
class ExpressionWriter {
 public:
  /// `element` gives the variable or array element for an access.
  explicit ExpressionWriter(std::function<std::string(const ir::Access&)> element) : element_(std::move(element)) {}

  /// Fit to be an operand. It traps on no value, since masked-off and unwritten points compute on garbage.
  [[nodiscard]] std::string text(const ir::Expr& expr);

  /// The templates that the text so far calls, each after `qualifiers`.
  [[nodiscard]] std::string helper_definitions(std::string_view qualifiers) const;
  /// The maths functions that it and they call.
  [[nodiscard]] const std::set<MathFunction>& math_functions() const { return math_; }

  /// Says that other text calls the helper `name`, and returns that name.
  std::string helper(const std::string& name);

 private:
  std::string math(const std::string& name, Type type, int arity = 1);
  std::string cast(const ir::Cast& node, Type to);
  std::string unary(const ir::Unary& node);
  std::string binary(const ir::Binary& node);

  std::function<std::string(const ir::Access&)> element_;
  std::set<std::string> helpers_;
  std::set<MathFunction> math_;
};

}  // namespace plumbline::codegen
