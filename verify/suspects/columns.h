// One column of a call, as something that is cheap to run alone.
#pragma once

#include "interp/oracle.h"

namespace plumbline::verify::suspects {

struct Column {
  std::shared_ptr<const ir::Call> cut;  ///< For Fortran, a call that has no other columns.
  interp::Columns flags;
  std::vector<ir::Element> elements;  ///< Of the outputs, in the arrays that are run. Sorted.
  std::vector<std::int64_t> indices;  ///< Of the same, in the whole arrays.

  [[nodiscard]] const ir::Call& call_within(const ir::Call& whole) const { return cut ? *cut : whole; }
  /// A Fortran program knows the shapes of its arrays.
  void fit(ir::Program& program) const;
};

/// A Fortran routine says nothing of columns. A long one is cut along a dimension on which that changes no result, and
/// any other is one column.
class ColumnFinder {
 public:
  /// `ieee` is the result of the whole call, which made that many stores.
  ColumnFinder(const ir::Program& program, const ir::Call& call, const Arrays& ieee, std::int64_t stores,
               const interp::Limits& limits);

  [[nodiscard]] std::int64_t count() const;
  /// Nothing in the halo, or if the element's array is not cut.
  [[nodiscard]] std::optional<std::int64_t> number_of(ir::Element element) const;
  [[nodiscard]] Column column(std::int64_t number) const;

 private:
  /// Each array keeps one index of its first dimension that has this length.
  struct Cut {
    std::int64_t length = 0;
    std::int64_t least_count = 0;  ///< An integer argument from this to `length` counts columns, and becomes 1.
  };

  [[nodiscard]] std::optional<std::size_t> cut_dimension(const Array& array) const;
  [[nodiscard]] Column cut_column(std::int64_t number) const;
  [[nodiscard]] bool cut_changes_nothing(std::int64_t number, const interp::Limits& limits) const;

  const ir::Program& program_;
  const ir::Call& call_;
  const Arrays& ieee_;
  std::map<ir::FieldId, ir::Grid> outputs_;
  std::optional<Cut> cut_;
};

}  // namespace plumbline::verify::suspects
