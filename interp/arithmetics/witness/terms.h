// The largest rounded term on the way to a value, in that value's units. It says how large an error is only rounding.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "interp/arithmetic.h"
#include "interp/arithmetics/affine/carried.h"

namespace plumbline::interp {

/// A carried store that a term has come through, and its size there.
struct Anchor {
  double size = 0;
  std::uint32_t store = 0;
  std::uint16_t stores_since = 0, patience = 0;
};

struct LargestTerm {
  double size = 0;                ///< 0 if nothing was rounded.
  std::uint32_t recurrences = 0;  ///< A bit for each carried store that it has come through.
  bool float32 = false;
  Anchor anchor;  ///< Where there are no columns by which to keep the sizes.

  [[nodiscard]] LargestTerm times(double factor) const {
    return size > 0 && factor > 0 ? LargestTerm{size * factor, recurrences, float32, anchor} : LargestTerm{};
  }
};

/// The one whose rounding is larger.
inline LargestTerm larger(const LargestTerm& a, const LargestTerm& b) {
  const auto rounding = [](const LargestTerm& term) { return term.float32 ? term.size * 0x1p29 : term.size; };
  return rounding(b) > rounding(a) ? b : a;
}

/// A float, and its term.
struct Sized {
  double value;
  const LargestTerm& term;
};

/// What the result of an operation inherits from its operands.
[[nodiscard]] LargestTerm inherited_term(ir::BinaryOp op, Sized a, Sized b, double result);
[[nodiscard]] LargestTerm inherited_term(ir::UnaryOp function, Sized x, double result);

/// A carried value keeps its units, so a term that comes round again is no larger than it was. Without this, the growth
/// of error in a chaotic recurrence would count as a change of units.
class RecurrenceLimit {
 public:
  explicit RecurrenceLimit(const ir::Program& program);

  void apply(LargestTerm& term, double value, const Place& place, const ir::Stmt& stmt);
  /// Before other columns are computed.
  void forget() { first_sizes_.clear(); }

 private:
  bool has_columns_;
  boost::unordered_flat_map<Stores::value_type, std::uint32_t> numbers_;
  /// By store and column: the size that the term had when it first came.
  boost::unordered_flat_map<std::tuple<std::uint32_t, std::int64_t, std::int64_t>, double> first_sizes_;
};

}  // namespace plumbline::interp
