#include "interp/arithmetics/witness/terms.h"

#include "ir/walk.h"

namespace plumbline::interp {
namespace {

using ir::BinaryOp;
using ir::UnaryOp;

/// A divisor or an argument that is only rounding error makes the result arbitrary, and no change of units. So its
/// term counts as at most this many times its value, which leaves two digits at the default `--max-width`.
double most_ratio(const LargestTerm& term) { return term.float32 ? 10 : 1e7; }

double as_factor(Sized x) { return x.value == 0 ? 0 : std::max(std::abs(x.value), x.term.size / most_ratio(x.term)); }

/// The term, as a multiple of the value.
LargestTerm ratio_of(Sized x) { return x.value == 0 ? LargestTerm{} : x.term.times(1 / std::abs(x.value)); }

LargestTerm limited(LargestTerm ratio) {
  ratio.size = std::min(ratio.size, most_ratio(ratio));
  return ratio;
}

/// Brent's way to find a cycle: the term keeps the size that it had at one store, and moves on to another if it has not
/// come back there after twice as many stores as last time.
void limit_by_anchor(LargestTerm& term, double value, std::uint32_t store) {
  constexpr int kMostPatience = 256;
  Anchor& anchor = term.anchor;
  if (anchor.store == store) {
    term.size = std::min(term.size, std::max(anchor.size, std::abs(value)));
    anchor.stores_since = 0;
  } else if (++anchor.stores_since > anchor.patience) {
    anchor = {term.size, store, 0, static_cast<std::uint16_t>(std::min(2 * anchor.patience + 1, kMostPatience))};
  }
}

}  // namespace

LargestTerm inherited_term(BinaryOp op, Sized a, Sized b, double result) {
  const double size = std::abs(result);
  switch (op) {
    case BinaryOp::Multiply: return larger(a.term.times(as_factor(b)), b.term.times(as_factor(a)));
    case BinaryOp::Divide: {
      const double divisor = as_factor(b);
      return larger(a.term.times(1 / divisor), b.term.times(size / divisor));
    }
    case BinaryOp::WholePower:
    case BinaryOp::Power: return larger(b.value > 0 ? ratio_of(a) : limited(ratio_of(a)), limited(b.term)).times(size);
    case BinaryOp::Modulo: return larger(a.term, b.term.times(std::abs(a.value / b.value)));
    default: return larger(a.term, b.term);
  }
}

LargestTerm inherited_term(UnaryOp function, Sized x, double result) {
  const double size = std::abs(result);
  switch (function) {
    case UnaryOp::Sqrt:
    case UnaryOp::Cbrt: return ratio_of(x).times(size);
    case UnaryOp::Log:
    case UnaryOp::Log10: return limited(ratio_of(x));
    // The argument of each other function is a pure number.
    case UnaryOp::Erfc:
    case UnaryOp::Exp: return limited(x.term).times(size);
    default: return limited(x.term).times(std::max(size, 1.0));
  }
}

RecurrenceLimit::RecurrenceLimit(const ir::Program& program)
    : has_columns_(program.language == ir::Language::GTScript) {
  // In the program's order, since that of the addresses differs from run to run.
  const Stores carried = carried_stores(program);
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    for (auto store = carried.lower_bound({&stmt, 0}); store != carried.end() && store->first == &stmt; ++store) {
      numbers_.try_emplace(*store, numbers_.size());
    }
  });
}

void RecurrenceLimit::apply(LargestTerm& term, double value, const Place& place, const ir::Stmt& stmt) {
  const auto found = numbers_.find({&stmt, place.field});
  if (found == numbers_.end()) return;
  const std::uint32_t bit = std::uint32_t{1} << found->second % 32;
  if (!has_columns_) {
    term.recurrences |= bit;
    return limit_by_anchor(term, value, found->second + 1);
  }
  const auto [first, is_new] = first_sizes_.try_emplace({found->second, place.point.i, place.point.j}, term.size);
  if (is_new || (term.recurrences & bit) == 0) first->second = term.size;
  term.size = std::min(term.size, std::max(first->second, std::abs(value)));
  term.recurrences |= bit;
}

}  // namespace plumbline::interp
