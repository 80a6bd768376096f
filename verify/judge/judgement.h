// What the judge says about the arrays of one run.
#pragma once

#include "verify/judge/chart.h"
#include "verify/judge/rule.h"

namespace plumbline::verify {

/// One point that is wrong or undecided.
struct PointReport {
  ir::Element element;
  ir::Location location;
  Number actual, ieee;
  std::optional<Number> exact;  ///< Empty if it is unresolved.
  Number lo, hi;                ///< The allowed range, ends included; `lo > hi` if only NaN is allowed.
  bool may_be_nan = false;
  bool untouchable = false;  ///< No statement writes this element, so it had to keep its bits.
  /// From `actual` to `exact`, or to `ieee` without one, in steps of the field's type. Empty if either is NaN.
  std::optional<double> ulps;
  Appeal appeal;
};

/// The wrong points of one field or, if it has none, its undecided ones.
struct FieldReport {
  std::string name;
  Type type = Type::Float64;
  Verdict verdict = Verdict::Wrong;
  std::int64_t count = 0;
  PointReport worst;
  std::vector<bool> elements;  ///< Which of the array's they are.
  /// How the points lie: `one-point`, `one-column`, `one-level`, `one-face`, `boundary`, `halo`, `everywhere`, `block`
  /// or `scattered`.
  std::string pattern;
  std::string where;  ///< The same for people, such as "on the face i = 16" or "on level k = 0".
  std::optional<interp::Widening> widened_by;  ///< If undecided: what did most to widen `worst`'s bounds.
  std::optional<SourcePos> branch;             ///< If undecided: where a witness parts from `ieee`, and jumps there.
};

struct Judgement {
  Verdict verdict = Verdict::Identical;  ///< No worse than `Wrong`.
  std::int64_t points = 0;               ///< Elements that the program writes. All others were checked to be untouched.
  std::int64_t loose = 0;                ///< Of those, the ones with loose bounds, whatever their verdict;
  std::int64_t witnessed = 0;            ///< the ones that pass only on the word of witnesses;
  std::int64_t not_finite = 0;           ///< and the ones whose `ieee` value is NaN or infinite.
  double widest = 0;  ///< The widest bound, over its field's largest finite magnitude. It has no say in the verdict.
  std::optional<ir::Element> widest_at;
  int digits = 0;                       ///< The decimal digits that the bounds guarantee at the worst point.
  std::vector<FieldReport> fields;      ///< Wrong fields first, then undecided ones.
  std::int64_t jumped = 0;              ///< The witnessed points that match a witness on another branch.
  std::optional<SourcePos> branch;      ///< The branch of the first of those.
  std::vector<std::string> right;       ///< The outputs in which each point passes.
  std::vector<std::string> not_judged;  ///< The written parameters that were left out.
  std::int64_t sampled_columns = 0;     ///< 0 unless only some of the columns were judged.
  std::vector<Chart> charts;            ///< One for each field that is written or wrong.
  std::int64_t masked = 0;  ///< Elements that were left out, since both the results and the inputs lack them.

  /// Whether it is undecided only because no finite number was checked.
  [[nodiscard]] bool is_vacuous() const { return verdict == Verdict::Undecided && fields.empty(); }
};

}  // namespace plumbline::verify
