// Says whether the arrays that came back from a run are right.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "interp/oracle.h"
#include "verify/chart.h"

namespace plumbline::verify {

/// The verdict on a point, from best to worst. Arrays take that of their worst point.
enum class PointVerdict : std::uint8_t { Identical, WithinBounds, Undecided, Wrong };

constexpr std::string_view name_of(PointVerdict verdict) {
  constexpr std::string_view names[] = {"identical", "within-bounds", "undecided", "wrong"};
  return names[static_cast<std::size_t>(verdict)];
}

struct Criteria {
  interp::ErrorModel model;
  /// A point is loose if its bounds are wider than this times its field's largest finite magnitude.
  /// By default 1e-9, or 1e-3 at a point in which float32 took part.
  std::optional<double> max_width;
  bool charts = false;  ///< Whether to fill `Judgement::charts`.
};

/// What `Criteria::max_width` stands for at a point.
constexpr double width_limit(std::optional<double> max_width, bool float32) {
  return max_width.value_or(float32 ? 1e-3 : 1e-9);
}

/// A value of a field: bools and integers hold the first alternative, floats the second.
using Number = std::variant<std::int64_t, double>;

/// One point that is wrong or undecided.
struct PointReport {
  interp::Element element;
  Number actual, ieee;
  std::optional<Number> exact;  ///< Empty if it is unresolved.
  Number lo, hi;                ///< The allowed range, ends included; `lo > hi` if only NaN is allowed.
  bool may_be_nan = false;
  bool untouchable = false;  ///< No statement writes this element, so it had to keep its bits.
  /// From `actual` to `exact`, or to `ieee` without one, in steps of the field's type. Empty if either is NaN.
  std::optional<double> ulps;
};

/// The wrong points of one field or, if it has none, its undecided ones.
struct FieldReport {
  std::string name;
  ir::Type type = ir::Type::Float64;
  PointVerdict verdict = PointVerdict::Wrong;
  std::int64_t count = 0;
  PointReport worst;
  /// How the points lie: `one-point`, `one-column`, `one-level`, `one-face`, `boundary`, `halo`, `everywhere`, `block`
  /// or `scattered`.
  std::string pattern;
  std::string where;                        ///< The same for people, such as "on the face i = 16" or "on level k = 0".
  std::optional<ir::SourcePos> widened_by;  ///< If undecided: the statement that did most to widen `worst`'s bounds.
};

struct Judgement {
  PointVerdict verdict = PointVerdict::Identical;
  std::int64_t points = 0;  ///< Elements that the program writes. All others were checked to be untouched.
  std::int64_t loose = 0;   ///< Of those, the ones with loose bounds, whatever their verdict.
  double widest = 0;        ///< The widest bound, over its field's largest finite magnitude. It may be infinite.
  std::vector<FieldReport> fields;  ///< Wrong fields first, then undecided ones.
  std::optional<interp::Element> widest_at;
  std::int64_t sampled_columns = 0;  ///< 0 unless only some of the columns were judged.
  std::vector<Chart> charts;         ///< One for each field that is written or wrong.
};

/// The oracle's view of one call, against which any number of results are judged.
/// `program` and `call` must outlive it, and `ir::check_call` must have accepted them.
class Judge {
 public:
  /// Runs `ieee` alone. Throws `ir::NoMeaning`. Given `boxes`, it judges those columns and the halos alone.
  Judge(const ir::Program& program, const ir::Call& call, const interp::Limits& limits = {}, interp::Boxes boxes = {});

  [[nodiscard]] const interp::Boxes& boxes() const { return boxes_; }

  /// Each written parameter, whole.
  [[nodiscard]] const ir::Arrays& ieee() const { return ieee_; }

  /// The statements that stored something in the `ieee` run.
  [[nodiscard]] const interp::StatementSet& stored() const { return stored_; }

  /// Throws `ir::NoMeaning` if the call has none in the columns that a sample leaves out, where a backend may then do
  /// anything.
  void require_meaning_everywhere();

  /// Judges what came back, by parameter name. Each written parameter must be there, and any other that is there must
  /// be untouched; further names are ignored. Throws `ir::InputError` for a missing, mistyped or misshapen array.
  /// The bounds are computed at the first use of each error model, tightened where they are loose, and kept.
  [[nodiscard]] Judgement judge(const ir::Arrays& actual, const Criteria& criteria = {});

 private:
  struct KnownBounds {
    interp::Bounds bounds;
    std::vector<bool> tightened;  ///< By column.
  };

  /// Marks the columns that have a loose point.
  [[nodiscard]] Judgement judge_points(const ir::Arrays& actual, const Criteria& criteria, const interp::Bounds& bounds,
                                       std::vector<bool>& loose) const;
  /// Says whether anything may have changed.
  bool tighten(const interp::ErrorModel& model, const std::vector<bool>& loose, KnownBounds& known) const;

  const ir::Program& program_;
  const ir::Call& call_;
  interp::Limits limits_;
  interp::Boxes boxes_;
  interp::StatementSet stored_;
  ir::Arrays ieee_;
  std::map<interp::ErrorModel, KnownBounds> bounds_;
  bool has_meaning_everywhere_;
};

}  // namespace plumbline::verify
