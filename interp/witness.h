// Witness runs: executions that a policy allows. They show how far right results lie apart, where bounds cannot.
// They are evidence and no proof.
#pragma once

#include <span>

#include "interp/scalar.h"

namespace plumbline::interp {

/// What one witness left in one element.
struct Testimony {
  Scalar value;
  /// The largest rounded term on the way to it, in its own units; 0 if nothing was rounded.
  double term = 0;
  bool float32 = false;  ///< That term was rounded in float32.
  /// The same in two witnesses if all the conditions, and roundings to whole numbers, that fed or guarded it agree.
  std::uint32_t path = 0;
  bool fed_by_not_finite = false;
  bool is_carried = false;  ///< The term came through a recurrence.
};

/// This witness does what `ieee` does. Those after it each take other liberties.
inline constexpr int kAsWritten = 0;
/// Those up to the first of these go about as far as real backends do. Those up to the second go further, to part ties.
/// Any after that use a library's whole allowance too, which shows how far a legal execution can go.
inline constexpr int kUsualWitnesses = 32, kWitnessesAtTies = 128;

/// Runs witness `number` on `columns`, and gives its testimony on each of `elements`, which are sorted and lie there.
/// It has none in a column in which it has no meaning. The call must have a meaning, and the policy is not `fast`.
[[nodiscard]] std::vector<std::optional<Testimony>> run_witness(const ir::Program& program, const ir::Call& call,
                                                                const ErrorModel& model, int number,
                                                                std::span<const ir::Element> elements,
                                                                const Columns& columns, const Limits& limits = {});

/// The condition, or the rounding to a whole number, that takes witness `number` away from `ieee` at `element`.
[[nodiscard]] std::optional<SourcePos> find_branch(const ir::Program& program, const ir::Call& call,
                                                   const ErrorModel& model, int number, ir::Element element,
                                                   const Limits& limits = {});

}  // namespace plumbline::interp
