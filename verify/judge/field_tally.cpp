#include "verify/judge/field_tally.h"

#include "verify/judge/numbers.h"

namespace plumbline::verify {
namespace {

int digits_within(double relative_width, Type type) {
  const int most = type == Type::Float32 ? std::numeric_limits<float>::digits10 : std::numeric_limits<double>::digits10;
  return static_cast<int>(std::clamp<double>(-std::log10(relative_width), 0, most));
}

}  // namespace

FieldTally::FieldTally(const FieldResult& result, const ir::Grid& domain, const Criteria& criteria,
                       Judgement& judgement)
    : result_(result), criteria_(criteria), judgement_(judgement), wrong_{{domain, result.grid}}, undecided_(wrong_) {
  if (criteria.charts) chart_.emplace(result.field.name, domain, result.grid);
}

void FieldTally::add_all(const std::vector<bool>& judged, std::vector<OpenPoint>& open) {
  const Appeal none;
  for (std::int64_t index = 0, size = result_.actual.size(); index < size; ++index) {
    if (!judged.empty() && !judged[index]) continue;
    const Point point = result_.point_at(index);
    if (point.allowed) measure_bounds(index, point);
    const Ruling ruling = rule_on(point, criteria_, none);
    if (ruling == Ruling::Undecided) {
      open.push_back({&result_, index});
    } else {
      count(index, point, ruling, none);
    }
  }
}

void FieldTally::add(const OpenPoint& open) {
  const Point point = open.point();
  count(open.index, point, rule_on(point, criteria_, open.appeal), open.appeal);
}

void FieldTally::measure_bounds(std::int64_t index, const Point& point) {
  const Allowed& allowed = *point.allowed;
  const double width = allowed.lo < allowed.hi ? distance_between(allowed.lo, allowed.hi) : 0;
  if (width > widest_ || written_ == 0) widest_ = width, widest_at_ = index;
  const double relative = relative_width(allowed, point.ieee, point.type);
  widest_relative_ = std::max(widest_relative_, relative);
  judgement_.loose += is_loose(allowed, relative, criteria_.standard);
  if (is_finite(point.ieee)) {
    largest_ = std::max(largest_, magnitude_of(point.ieee));
  } else {
    ++judgement_.not_finite;
  }
  ++written_;
}

void FieldTally::count(std::int64_t index, const Point& point, Ruling ruling, const Appeal& appeal) {
  worst_ = std::max(worst_, ruling);
  judgement_.witnessed += ruling == Ruling::Witnessed;
  if (chart_ && (point.allowed || ruling == Ruling::Wrong)) {
    const bool loose = point.allowed && is_loose(*point.allowed, point.ieee, point.type, criteria_.standard);
    draw(index, point, ruling == Ruling::Wrong, loose);
  }
  if (ruling < Ruling::Undecided) return;

  Failures& failures = ruling == Ruling::Wrong ? wrong_ : undecided_;
  const double distance = distance_between(point.actual, point.ieee);
  if (distance > failures.farthest.distance) failures.farthest = {distance, index, appeal};
  failures.elements.resize(result_.actual.size());
  failures.elements[index] = true;
  ++failures.count;
}

void FieldTally::draw(std::int64_t index, const Point& point, bool wrong, bool loose) {
  const auto from_ieee = [&](const Number& x) { return distance_between(x, point.ieee); };
  const double error = from_ieee(point.actual);
  const bool has_range = point.allowed && !(point.allowed->lo > point.allowed->hi);
  const double down = has_range ? from_ieee(point.allowed->lo) : 0, up = has_range ? from_ieee(point.allowed->hi) : 0;
  const double share = error == 0 ? 0 : std::fmin(1, error / (point.actual < point.ieee ? down : up));
  chart_->add(result_.grid.position_of(index), {true, wrong, loose, error, std::max(down, up), share});
}

PointReport FieldTally::report_on(const Farthest& farthest) const {
  const std::int64_t index = farthest.index;
  const Point point = result_.point_at(index);
  const Allowed allowed = point.allowed.value_or(Allowed{point.ieee, point.ieee});
  const ir::Location location{result_.field.name, result_.grid.axes, result_.grid.position_of(index)};
  return {{result_.id, index}, location,           point.actual,   point.ieee, point.ieee,     allowed.lo,
          allowed.hi,          allowed.may_be_nan, !point.allowed, {},         farthest.appeal};
}

Ruling FieldTally::finish() {
  if (written_ > 0) {
    // A field of zeros has no size but that of its bounds.
    const Allowed widest = *result_.point_at(widest_at_).allowed;
    const double size = largest_ > 0 ? largest_ : std::max(magnitude_of(widest.lo), magnitude_of(widest.hi));
    const double share = widest_ == 0 || std::isinf(widest_) ? widest_ : widest_ / size;
    if (share > judgement_.widest || !judgement_.widest_at)
      judgement_.widest = share, judgement_.widest_at = ir::Element{result_.id, widest_at_};
    const int digits = digits_within(widest_relative_, result_.field.type);
    judgement_.digits = judgement_.points == 0 ? digits : std::min(judgement_.digits, digits);
    judgement_.points += written_;
  }
  if (chart_) judgement_.charts.push_back(std::move(*chart_));
  if (worst_ < Ruling::Undecided && written_ > 0) judgement_.right.push_back(result_.field.name);
  if (worst_ >= Ruling::Undecided)
    judgement_.fields.push_back(report_on(worst_ == Ruling::Wrong ? wrong_ : undecided_));
  return worst_;
}

FieldReport FieldTally::report_on(Failures& failures) const {
  const ir::Field& field = result_.field;
  for (std::int64_t index = 0; index < std::ssize(failures.elements); ++index) {
    if (failures.elements[index]) failures.pattern.add(result_.grid.position_of(index));
  }
  FieldReport report{field.name,
                     field.type,
                     worst_ == Ruling::Wrong ? Verdict::Wrong : Verdict::Undecided,
                     failures.count,
                     report_on(failures.farthest),
                     std::move(failures.elements)};
  failures.pattern.describe(written_ / result_.grid.count(ir::Axis::Kind::Data), report);
  return report;
}

}  // namespace plumbline::verify
