// Which parameters have a say in an expression.
#pragma once

#include <set>

#include "ir/program.h"

namespace plumbline::verify {

class Flow {
 public:
  explicit Flow(const ir::Program& program);

  /// Those that feed or guard what `expr` reads, nearest first.
  [[nodiscard]] std::vector<ir::FieldId> behind(const ir::Expr& expr) const;
  /// The same for the expression that stands at `pos` or, failing that, for all that the statement there holds.
  [[nodiscard]] std::vector<ir::FieldId> behind(const SourcePos& pos) const;
  /// Those among `fields`, and those that feed or guard them.
  [[nodiscard]] std::vector<ir::FieldId> closure(std::vector<ir::FieldId> fields) const;

 private:
  void add(const ir::Stmt& stmt, std::vector<ir::FieldId> guards);

  const ir::Program& program_;
  std::vector<std::set<ir::FieldId>> sources_;  ///< By field.
};

}  // namespace plumbline::verify
