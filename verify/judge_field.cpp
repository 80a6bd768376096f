#include "verify/judge_field.h"

#include <cstring>

#include "verify/judge_pattern.h"
#include "verify/numbers.h"

namespace plumbline::verify {
namespace {

using interp::FieldBounds;

bool same_bits(const ir::Array& a, const ir::Array& b, std::int64_t index) {
  const std::int64_t size = ir::size_of(a.type);
  return std::memcmp(&a.bytes[index * size], &b.bytes[index * size], size) == 0;
}

class FieldJudge : FieldResult {
 public:
  FieldJudge(const FieldResult& result, const ir::Call& call, const Criteria& criteria, Judgement& judgement)
      : FieldResult(result),
        argument_(call.arguments[id]),
        domain_(call.domain),
        max_width_(criteria.max_width),
        judgement_(judgement),
        scale_(largest_magnitude()),
        wrong_{{field.axes, domain_}},
        undecided_(wrong_) {
    if (criteria.charts) chart_.emplace(field, domain_);
  }

  void judge(const std::vector<bool>& sampled, std::vector<bool>& loose) {
    const std::int64_t size = actual.size(),
                       columns = field.axes.i && field.axes.j ? actual.shape[0] * actual.shape[1] : 1;
    for (std::int64_t first = 0, length = size / columns; first < size; first += length) {
      if (const auto column = column_of(first); bounds && !sampled.empty() && column && !sampled[*column]) continue;
      for (std::int64_t index = first; index < first + length; ++index) {
        if (judge_element(index)) loose[column_of(index).value()] = true;
      }
    }
    judgement_.points += written_;
    if (chart_) judgement_.charts.push_back(std::move(*chart_));
    report();
  }

 private:
  struct Tally {
    PointPattern pattern;
    std::int64_t count = 0, worst = 0;
    long double distance = -1;
  };

  [[nodiscard]] interp::Element element(std::int64_t index) const { return element_at(field, id, argument_, index); }

  /// Nothing in the halo.
  [[nodiscard]] std::optional<std::int64_t> column_of(std::int64_t index) const {
    const ir::Index3 at = element(index).point;
    if (at.i < 0 || at.i >= domain_.i || at.j < 0 || at.j >= domain_.j) return std::nullopt;
    return at.i * domain_.j + at.j;
  }

  [[nodiscard]] bool has(std::int64_t index, FieldBounds::Flag flag) const {
    return bounds && (bounds->flags[index] & flag) != 0;
  }
  [[nodiscard]] bool is_written(std::int64_t index) const { return has(index, FieldBounds::kWritten); }

  /// Of the written elements alone: a fill value in the halo must not make wide bounds look narrow.
  [[nodiscard]] long double largest_magnitude() const {
    long double largest = 0;
    for (std::int64_t index = 0, size = ieee.size(); index < size; ++index) {
      if (!is_written(index)) continue;
      const long double magnitude = std::abs(widened(number_at(ieee, index)));
      if (std::isfinite(magnitude)) largest = std::max(largest, magnitude);
    }
    return largest;
  }

  /// Says whether it is loose.
  bool judge_element(std::int64_t index) {
    const bool loose = is_written(index) && measure_bounds(index);
    const PointVerdict verdict = verdict_at(index, loose);
    judgement_.verdict = std::max(judgement_.verdict, verdict);
    if (verdict >= PointVerdict::Undecided) count(index, verdict == PointVerdict::Wrong ? wrong_ : undecided_);
    if (chart_ && (is_written(index) || verdict == PointVerdict::Wrong)) draw(index, verdict, loose);
    return loose;
  }

  /// Says whether they are loose.
  bool measure_bounds(std::int64_t index) {
    const long double lo = widened(number_at(bounds->lo, index)), hi = widened(number_at(bounds->hi, index));
    const double width = lo < hi ? static_cast<double>((hi - lo) / scale_) : 0;
    if (width > judgement_.widest || !judgement_.widest_at) {
      judgement_.widest = width;
      judgement_.widest_at = element(index);
    }
    const bool loose =
        has(index, FieldBounds::kUndecided) || width > width_limit(max_width_, has(index, FieldBounds::kFloat32));
    judgement_.loose += loose;
    ++written_;
    return loose;
  }

  [[nodiscard]] PointVerdict verdict_at(std::int64_t index, bool loose) const {
    if (same_bits(actual, ieee, index)) return PointVerdict::Identical;
    if (!is_written(index)) return PointVerdict::Wrong;
    const Number value = number_at(actual, index);
    if (is_nan(value) && is_nan(number_at(ieee, index))) return PointVerdict::Identical;
    const bool allowed =
        is_nan(value) ? has(index, FieldBounds::kMayBeNan)
                      : !below(value, number_at(bounds->lo, index)) && !below(number_at(bounds->hi, index), value);
    return !allowed ? PointVerdict::Wrong : loose ? PointVerdict::Undecided : PointVerdict::WithinBounds;
  }

  void count(std::int64_t index, Tally& tally) const {
    const long double distance = distance_between(number_at(actual, index), number_at(ieee, index));
    if (distance > tally.distance) tally.distance = distance, tally.worst = index;
    tally.pattern.add(element(index).point);
    ++tally.count;
  }

  void draw(std::int64_t index, PointVerdict verdict, bool loose) {
    const PointReport point = report_on(index);
    const auto from_ieee = [&](const Number& x) { return static_cast<double>(distance_between(x, point.ieee)); };
    const double error = from_ieee(point.actual);
    const double down = point.lo > point.hi ? 0 : from_ieee(point.lo),
                 up = point.lo > point.hi ? 0 : from_ieee(point.hi);
    const double share = error == 0 ? 0 : std::fmin(1, error / (point.actual < point.ieee ? down : up));
    chart_->add(point.element.point, {true, verdict == PointVerdict::Wrong, loose, error, std::max(down, up), share});
  }

  [[nodiscard]] PointReport report_on(std::int64_t index) const {
    const Number expected = number_at(ieee, index);
    PointReport report{element(index), number_at(actual, index), expected, expected, expected, expected};
    report.untouchable = !is_written(index);
    if (!report.untouchable) {
      report.lo = number_at(bounds->lo, index), report.hi = number_at(bounds->hi, index);
      report.may_be_nan = has(index, FieldBounds::kMayBeNan);
    }
    return report;
  }

  void report() const {
    const Tally& tally = wrong_.count > 0 ? wrong_ : undecided_;
    if (tally.count == 0) return;
    FieldReport report{field.name, field.type, wrong_.count > 0 ? PointVerdict::Wrong : PointVerdict::Undecided,
                       tally.count, report_on(tally.worst)};
    tally.pattern.describe(written_ / interp::shape_of(field, argument_).components, report);
    judgement_.fields.push_back(std::move(report));
  }

  const ir::Argument& argument_;
  ir::Index3 domain_;
  std::optional<double> max_width_;
  Judgement& judgement_;
  long double scale_;
  std::int64_t written_ = 0;
  Tally wrong_, undecided_;
  std::optional<Chart> chart_;
};

}  // namespace

void judge_field(const FieldResult& result, const ir::Call& call, const Criteria& criteria,
                 const std::vector<bool>& sampled, std::vector<bool>& loose, Judgement& judgement) {
  FieldJudge(result, call, criteria, judgement).judge(sampled, loose);
}

}  // namespace plumbline::verify
