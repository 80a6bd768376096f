// The one rule that gives verdicts. All else in this folder gathers evidence for it, or reports what it said.
#pragma once

#include "interp/witness.h"
#include "verify/judge/criteria.h"
#include "verify/verdict.h"

namespace plumbline::verify {

/// A value of a field: bools and integers hold the first alternative, floats the second.
using Number = std::variant<std::int64_t, double>;

/// All that a correct backend may leave in one element.
struct Allowed {
  Number lo, hi;  ///< Ends included; `lo > hi` if only NaN is allowed.
  bool may_be_nan = false;
  bool float32 = false;    ///< The width is owed to rounding in float32.
  bool unbounded = false;  ///< Nothing is known.
};

/// One element, as it came back.
struct Point {
  Type type;
  Number actual, ieee;
  bool has_same_bits;
  std::optional<Allowed> allowed;  ///< Empty if no statement writes it.
};

/// What the witnesses that were heard say about one point.
struct Hearing {
  int witnesses = 0;
  double spread = 0;         ///< How far from `ieee` they lie, but for those that jumped.
  double rounding_size = 0;  ///< The largest distance that counts as rounding.
  double last_place = 0;     ///< About an ulp of the `ieee` value, if that was rounded.
  std::uint32_t path = 0;    ///< That of `ieee`.
  bool is_barred = false;    ///< Under `port`: NaN or an infinity feeds the point, so no witness can vouch for it.
  /// Of those that took another branch and jumped, the nearest to the actual value.
  std::optional<int> jumper;
  double from_jumper = interp::kInfinity;
  bool matches_jumper = false;
  bool has_a_twin = false;  ///< A witness gave the very value, and not by way of a recurrence, which may be chaotic.
};

/// The further evidence on a point that its bounds do not settle.
struct Appeal {
  bool is_a_choice = false;   ///< It lies within narrow bounds for one of the ways that the language leaves open.
  bool is_no_choice = false;  ///< It lies outside the bounds for each of them.
  bool is_exact = false;      ///< It is the `exact` value, where that passes.
  Hearing hearing;
};

/// Why a point has its verdict, from best to worst.
enum class Ruling : std::uint8_t { Identical, Proved, Witnessed, Undecided, Wrong };

/// A value may lie this many times as far from `ieee` as the furthest witness.
inline constexpr double kSpreadFactor = 4;

[[nodiscard]] Ruling rule_on(const Point& point, const Criteria& criteria, const Appeal& appeal = {});

/// The verdict on a run whose worst point has that ruling, and which checked that many finite numbers.
[[nodiscard]] Verdict verdict_on(Ruling worst, std::int64_t finite_points, const Standard& standard);

// The rule's terms.

/// The width of the bounds, over the point's own value.
[[nodiscard]] double relative_width(const Allowed& allowed, const Number& ieee, Type type);
/// `width` is the relative width.
[[nodiscard]] bool is_loose(const Allowed& allowed, double width, const Standard& standard);
[[nodiscard]] bool is_loose(const Allowed& allowed, const Number& ieee, Type type, const Standard& standard);
[[nodiscard]] bool is_outside(const Number& actual, const Allowed& allowed, interp::Policy policy);

/// Whether no further evidence could let it pass, as with NaN or an infinity where `ieee` is finite.
[[nodiscard]] bool is_beyond_appeal(const Point& point, const Appeal& appeal);

[[nodiscard]] bool vouches_for(const Point& point, const Hearing& hearing, double factor = kSpreadFactor);

/// Witnesses are heard one at a time while a point stays open, up to this many. Where one has jumped there may be
/// several ties, whose combinations take more.
[[nodiscard]] inline int most_witnesses(const Hearing& hearing) {
  return hearing.jumper ? interp::kWitnessesAtTies : interp::kUsualWitnesses;
}

/// Adds what a witness left in the point. The first to be heard is `interp::kAsWritten`.
void hear(Hearing& hearing, int witness, const interp::Testimony& testimony, const Point& point,
          const Criteria& criteria);

}  // namespace plumbline::verify
