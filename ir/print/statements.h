#pragma once

#include "ir/print/expressions.h"

namespace plumbline::ir::printing {

class StatementPrinter {
 public:
  /// With `whole_file` it is given every block in order, so it can declare each temporary at its first assignment.
  StatementPrinter(const Program& program, Preamble& preamble, bool whole_file)
      : program_(program), preamble_(preamble), whole_file_(whole_file), print_(program, preamble, whole_file) {}

  /// Lines indented by `depth` levels.
  std::string operator()(const Body& body, int depth);

 private:
  void add_line(int depth, const std::string& text);
  void add_body(const Body& body, int depth);
  void add(const Stmt& stmt, int depth);
  void add(const Assign& assign, int depth);
  void add(const If& branch, int depth);
  void add(const While& loop, int depth);
  void add(const For& loop, int depth);
  void add(const Region& region, int depth);
  void add(const Scan& scan, int depth);
  void add(const Reduce& reduce, int depth);
  void add_operator(const Scan& scan, const std::string& name, int depth);
  std::string annotation(FieldId id, Type implied, Axes axes);
  std::string declared(FieldId id, Type implied, Axes axes, int depth);
  std::string span(const Span& span, const char* axis);

  const Program& program_;
  Preamble& preamble_;
  bool whole_file_;
  ExpressionPrinter print_;
  std::set<FieldId> assigned_;
  int scans_ = 0;
  std::string text_;
};

}  // namespace plumbline::ir::printing
