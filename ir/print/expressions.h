#pragma once

#include <map>
#include <set>
#include <string>

#include "ir/program.h"

namespace plumbline::ir::printing {

/// What printed text needs from the file around it.
struct Preamble {
  std::set<std::string> gtscript, additions;  ///< Names to import.
  bool numpy = false;
  std::map<std::string, std::string> constants;  ///< From a value's spelling to its name.
  std::string operators;                         ///< The definitions of the scan operators.
  std::set<std::string> names;                   ///< All that are taken.

  /// `hint`, or something like it that is not taken yet.
  std::string fresh_name(std::string hint);
};

/// `expr` without the conversion, if any, that a store or a promotion added on top.
[[nodiscard]] const Expr& unconverted(const Expr& expr);

class ExpressionPrinter {
 public:
  /// With `whole_file`, literals that a stencil cannot spell become constants of the module.
  ExpressionPrinter(const Program& program, Preamble& preamble, bool whole_file)
      : program_(program), preamble_(preamble), whole_file_(whole_file) {}

  /// In parentheses if it binds less tightly than `least_power`.
  std::string operator()(const Expr& expr, int least_power = 0);
  std::string access(const Access& access);
  /// A literal as Python outside a stencil's body.
  std::string constant(const Expr& literal);
  std::string type(Type type);
  /// As in `Field[IJ, np.float64]`.
  std::string field_type(const Field& field);
  /// Returns `name`, which the file must import from `gtscript`.
  std::string word(std::string name);
  [[nodiscard]] std::string name(FieldId id) const;

 private:
  struct Text {
    std::string text;
    int power = 0;
  };

  Text text_of(const Expr& expr);
  Text literal(const Expr& expr);
  Text unary(const Unary& unary);
  Text binary(const Binary& binary);
  std::string named_constant(const Expr& literal, std::string value);
  std::string numpy_scalar(const Expr& literal);
  std::string k_offset(const Expr& level);

  const Program& program_;
  Preamble& preamble_;
  bool whole_file_;
};

}  // namespace plumbline::ir::printing
