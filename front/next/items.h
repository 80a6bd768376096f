// What a name inside an operator can hold, and the types of those.
#pragma once

#include "front/next/constants.h"

namespace plumbline::front::next {

/// In the order of a field's array.
using Dimensions = std::vector<ir::DimensionId>;

/// A scalar or a field, as its value at the current point.
struct Term {
  ir::ExprRef expr;
  bool is_field = false;
  Dimensions dimensions;
  std::set<ir::FieldId> in_place;  ///< The outputs of its statement that it reads at the current point.
  int depth = 1;                   ///< Of its evaluation, through the temporaries that it reads.

  [[nodiscard]] Type type() const { return expr->type; }
};

/// The condition of `concat_where`.
struct IndexSet {
  Term holds;
  std::int64_t comparisons = 1;
};

/// `K + 1`, `as_offset(Koff, n)`, `C2E` or `C2E[0]`: from a point on `target` to one on `source`.
struct Shift {
  ir::DimensionId source = 0, target = 0;
  std::int64_t offset = 0;
  std::optional<Term> by;
  std::string table;  ///< Empty for a shift along a line.
  ir::DimensionId local = 0;
  std::optional<std::int64_t> slot;
};

/// `C2EDim(1)`.
struct Slot {
  ir::DimensionId dimension = 0;
  std::int64_t index = 0;
};

struct Item;

/// A tuple or, if it has a class, a named collection.
struct Members {
  std::vector<Item> items;
  const Line* record = nullptr;
};

struct Item {
  std::variant<Term, Members, IndexSet, Shift, Slot, Value> held;  ///< A `Value` is a name from outside, and no number.

  template <class Alternative>
  [[nodiscard]] const Alternative* as() const {
    return std::get_if<Alternative>(&held);
  }
};

/// The type of a term, or of members that end in terms.
struct Spec {
  Type type = Type::Bool;
  bool is_field = false;
  Dimensions dimensions;
  bool has_members = false;
  std::vector<Spec> members;
  const Line* record = nullptr;
  bool operator==(const Spec&) const = default;
};

/// Each of these throws `IllegalProgram` at `pos` for an item that is neither a term nor members.
[[nodiscard]] Spec spec_of(const Item& item, const SourcePos& pos);
[[nodiscard]] std::vector<Term> terms_in(const Item& item, const SourcePos& pos);
[[nodiscard]] Item map_terms(const Item& item, const SourcePos& pos, const std::function<Term(const Term&)>& change);
/// It also throws unless both have one structure.
[[nodiscard]] Item map_terms(const Item& first, const Item& second, const SourcePos& pos,
                             const std::function<Term(const Term&, const Term&)>& combine);
/// Throws `IllegalProgram` unless it is one.
[[nodiscard]] const Term& term_in(const Item& item, const SourcePos& pos);

/// As in `Field[Dims[Cell, K], float64]`.
[[nodiscard]] std::string spell(const ir::Program& program, const Spec& spec);

}  // namespace plumbline::front::next
