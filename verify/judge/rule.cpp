#include "verify/judge/rule.h"

#include "verify/judge/numbers.h"

namespace plumbline::verify {
namespace {

using interp::Policy;

/// A witness on another branch has jumped if it lies more roundings of its largest term than this from `ieee`.
constexpr double kJumpRoundings = 1024;
/// A value matches a witness that jumped within this many roundings of its largest term.
constexpr double kMatchRoundings = 16;

/// Below the normal numbers, the gaps no longer shrink.
double size_of(const Number& value, Type type) {
  const double size = magnitude_of(value);
  return is_float(type) ? std::max(size, interp::format_of(type).least_normal) : size;
}

}  // namespace

Ruling rule_on(const Point& point, const Criteria& criteria, const Appeal& appeal) {
  if (point.has_same_bits) return Ruling::Identical;
  if (!point.allowed) return Ruling::Wrong;
  if (is_nan(point.actual) && is_nan(point.ieee)) return Ruling::Identical;
  if (is_outside(point.actual, *point.allowed, criteria.model.policy) || appeal.is_no_choice) return Ruling::Wrong;
  if (is_beyond_appeal(point, appeal)) return Ruling::Undecided;

  const bool is_other_zero = point.actual == point.ieee;
  const bool is_narrow = !is_nan(point.actual) && !is_loose(*point.allowed, point.ieee, point.type, criteria.standard);
  if (is_other_zero || is_narrow || appeal.is_a_choice || appeal.is_exact) return Ruling::Proved;
  return !criteria.standard.rigorous && vouches_for(point, appeal.hearing) ? Ruling::Witnessed : Ruling::Undecided;
}

Verdict verdict_on(Ruling worst, std::int64_t finite_points, const Standard& standard) {
  if (worst == Ruling::Wrong) return Verdict::Wrong;
  if (worst == Ruling::Undecided || (finite_points == 0 && standard.needs_a_number)) return Verdict::Undecided;
  return worst == Ruling::Identical ? Verdict::Identical : Verdict::WithinBounds;
}

// Inlining its calls shows in the time of a verdict, since each point is measured.
[[gnu::flatten]] double relative_width(const Allowed& allowed, const Number& ieee, Type type) {
  if (allowed.unbounded) return interp::kInfinity;
  if (!(allowed.lo < allowed.hi)) return 0;
  const double own =
      is_finite(ieee) ? size_of(ieee, type) : std::min(size_of(allowed.lo, type), size_of(allowed.hi, type));
  return distance_between(allowed.lo, allowed.hi) / own;
}

bool is_loose(const Allowed& allowed, double width, const Standard& standard) {
  return allowed.unbounded || width > standard.width_limit(allowed.float32);
}

bool is_loose(const Allowed& allowed, const Number& ieee, Type type, const Standard& standard) {
  return is_loose(allowed, relative_width(allowed, ieee, type), standard);
}

bool is_outside(const Number& actual, const Allowed& allowed, Policy policy) {
  if (is_nan(actual)) return !allowed.may_be_nan;
  if (policy == Policy::Strict) return below(actual, allowed.lo) || below(allowed.hi, actual);
  return actual < allowed.lo || allowed.hi < actual;
}

bool is_beyond_appeal(const Point& point, const Appeal& appeal) {
  return (!is_finite(point.actual) && is_finite(point.ieee)) || appeal.hearing.is_barred;
}

bool vouches_for(const Point& point, const Hearing& hearing, double factor) {
  const double off = distance_between(point.actual, point.ieee);
  const bool is_near = off <= factor * hearing.spread && std::max(off, hearing.spread) <= hearing.rounding_size;
  return is_near || hearing.matches_jumper || hearing.has_a_twin;
}

void hear(Hearing& hearing, int witness, const interp::Testimony& testimony, const Point& point,
          const Criteria& criteria) {
  const Number value = number_of(testimony.value, point.type);
  const double own = is_finite(value) ? size_of(value, point.type) : 0;
  const double unit = testimony.float32 ? 0x1p-24 : 0x1p-53;
  const double rounding_size = std::max(criteria.standard.width_limit(testimony.float32) * testimony.term,
                                        criteria.standard.width_limit(false) * own);
  if (witness == interp::kAsWritten) {
    hearing = {.rounding_size = rounding_size,
               .last_place = 2 * unit * std::min(own, testimony.term),
               .path = testimony.path,
               .is_barred = criteria.model.policy == Policy::Port && testimony.fed_by_not_finite};
    return;
  }

  ++hearing.witnesses;
  const double one_rounding = testimony.term * unit;
  const double from_ieee = distance_between(value, point.ieee);
  const bool jumped = testimony.path != hearing.path && from_ieee > kJumpRoundings * one_rounding;
  hearing.has_a_twin |= value == point.actual && !testimony.is_carried;
  if (!jumped && std::isfinite(from_ieee)) {
    if (witness > interp::kUsualWitnesses) return;
    hearing.spread = std::max(hearing.spread, from_ieee);
    hearing.rounding_size = std::max(hearing.rounding_size, rounding_size);
    return;
  }
  // Among many ties, too few witnesses may stay on the branches of `ieee` to show that it rounds.
  hearing.spread = std::max(hearing.spread, hearing.last_place);
  const double from_actual = distance_between(value, point.actual);
  const bool matches = from_actual <= std::min(kMatchRoundings * one_rounding, rounding_size);
  if (!matches && hearing.jumper && from_actual >= hearing.from_jumper) return;
  hearing.jumper = witness, hearing.from_jumper = from_actual, hearing.matches_jumper = matches;
}

}  // namespace plumbline::verify
