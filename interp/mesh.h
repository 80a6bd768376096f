// A program of gt4py.next with its call: what defines each field, which points are stored, and where scans run.
#pragma once

#include <functional>

#include "interp/layout.h"

namespace plumbline::interp {

/// An index on each dimension of the program.
using Point = std::vector<std::int64_t>;

struct Mesh {
  /// Of a temporary. The carry and the target of a scan have no `value`.
  struct Definition {
    const ir::Stmt* stmt = nullptr;
    const ir::Expr* value = nullptr;
  };

  /// A store that has points.
  struct Stored {
    const ir::Stmt* stmt = nullptr;
    const ir::Store* store = nullptr;
    std::vector<IntegerRange> box;
  };

  /// Throws `NoMeaning` if a box lies outside its array, or a scan has no one range.
  explicit Mesh(const Binding& binding);

  /// Where `point` lies in a parameter's array. Nothing if it lies outside.
  [[nodiscard]] std::optional<std::int64_t> index_in(ir::FieldId parameter, const Point& point) const;
  /// Sets `point` to each of those that `stored` has in one column of its array, and calls `visit`.
  void for_each_point(const Stored& stored, std::int64_t column, Point& point,
                      const std::function<void()>& visit) const;
  /// Whether a later store has that point of `stored`.
  [[nodiscard]] bool is_stored_again(const Stored& stored, const Point& point) const;

  const Binding& binding;
  std::vector<Definition> definitions;  ///< By field.
  std::vector<Layout> layouts;          ///< By view.
  std::vector<IntegerRange> reach;      ///< By dimension: the indices that any field has on it.
  std::vector<Stored> stores;
  std::map<const ir::Stmt*, IntegerRange> scan_levels;
};

/// Gives the `ieee` value of an integer or a bool that depends on no point. Throws `NoMeaning`.
using Settle = std::function<std::int64_t(const ir::Expr&)>;
[[nodiscard]] Settle settler_for(const Mesh& mesh);

/// Adds the scans of one statement of the program to `scan_levels`.
void find_scan_levels(const ir::Body& statement, const Settle& settle, Mesh& mesh);

}  // namespace plumbline::interp
