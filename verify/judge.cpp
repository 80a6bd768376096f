#include "verify/judge.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <utility>

#include "interp/scalar.h"
#include "ir/extents.h"
#include "verify/judge_pattern.h"

namespace plumbline::verify {
namespace {

using interp::FieldBounds;
using interp::kInfinity;

constexpr double kMaxWidth = 1e-9, kMaxWidthWithFloat32 = 1e-3;
constexpr double kMostExactPoints = 1 << 19;

Number number_at(const ir::Array& array, std::int64_t index) {
  // A faulty backend may leave any byte in a bool.
  if (array.type == ir::Type::Bool) return std::to_integer<std::int64_t>(array.bytes[index]);
  const interp::Scalar value = interp::element_of(array, index);
  return ir::is_float(array.type) ? Number{value.real} : Number{value.integer};
}

bool is_nan(const Number& x) { return std::holds_alternative<double>(x) && std::isnan(std::get<double>(x)); }

long double widened(const Number& x) {
  return std::visit([](auto value) { return static_cast<long double>(value); }, x);
}

bool below(const Number& a, const Number& b) {
  return std::holds_alternative<double>(a) ? interp::below(std::get<double>(a), std::get<double>(b)) : a < b;
}

bool same_bits(const ir::Array& a, const ir::Array& b, std::int64_t index) {
  const std::int64_t size = ir::size_of(a.type);
  return std::memcmp(&a.bytes[index * size], &b.bytes[index * size], size) == 0;
}

std::optional<double> ulps_between(const Number& a, const Number& b, ir::Type type) {
  if (is_nan(a) || is_nan(b)) return std::nullopt;
  const auto rank = [&](const Number& x) -> long double {
    if (!ir::is_float(type)) return widened(x);
    const double size = std::abs(std::get<double>(x));
    const std::int64_t steps = type == ir::Type::Float32 ? std::bit_cast<std::int32_t>(static_cast<float>(size))
                                                         : std::bit_cast<std::int64_t>(size);
    return std::get<double>(x) < 0 ? -steps : steps;
  };
  return static_cast<double>(std::abs(rank(a) - rank(b)));
}

void check_like(const ir::Field& field, const ir::Array& actual, const ir::Array& given) {
  if (actual.type != given.type) {
    throw ir::InputError({field.pos,
                          fmt::format("`{}` is declared {}, but came back as {}", field.name, ir::name_of(given.type),
                                      ir::name_of(actual.type)),
                          "save the array in the type that the stencil declares", "array-type"});
  }
  if (actual.shape != given.shape) {
    throw ir::InputError({field.pos,
                          fmt::format("`{}` went in with shape ({}), but came back with shape ({})", field.name,
                                      fmt::join(given.shape, ", "), fmt::join(actual.shape, ", ")),
                          "save the whole array, halo included", "array-shape"});
  }
}

/// Judges the elements of one parameter. One that is never written has no `bounds`, and is its own `ieee` result.
class FieldJudge {
 public:
  FieldJudge(const ir::Field& field, ir::FieldId id, const ir::Call& call, const ir::Array& actual,
             const ir::Array& ieee, const FieldBounds* bounds)
      : field_(field),
        id_(id),
        argument_(call.arguments[id]),
        domain_(call.domain),
        actual_(actual),
        ieee_(ieee),
        bounds_(bounds) {}

  /// Adds the field's points to `judgement`, and a report if any is wrong or undecided.
  void judge(std::optional<double> max_width, Judgement& judgement) const {
    const std::int64_t size = actual_.size(), components = interp::shape_of(field_, argument_).components;
    const long double scale = largest_magnitude();
    Tally wrong{{field_.axes, domain_}}, undecided = wrong;
    std::int64_t written = 0;

    for (std::int64_t index = 0; index < size; ++index) {
      bool loose = false;
      if (is_written(index)) {
        const double width = relative_width(index, scale);
        const bool float32 = bounds_->flags[index] & FieldBounds::kFloat32;
        loose = (bounds_->flags[index] & FieldBounds::kUndecided) ||
                width > max_width.value_or(float32 ? kMaxWidthWithFloat32 : kMaxWidth);
        judgement.widest = std::max(judgement.widest, width);
        judgement.loose += loose;
        ++written;
      }
      const PointVerdict verdict = verdict_at(index, loose);
      judgement.verdict = std::max(judgement.verdict, verdict);
      if (verdict >= PointVerdict::Undecided) count(index, verdict == PointVerdict::Wrong ? wrong : undecided);
    }
    judgement.points += written;

    const Tally& tally = wrong.count > 0 ? wrong : undecided;
    if (tally.count == 0) return;
    FieldReport report{field_.name, field_.type, wrong.count > 0 ? PointVerdict::Wrong : PointVerdict::Undecided,
                       tally.count, report_on(tally.worst)};
    tally.pattern.describe(written / components, report);
    judgement.fields.push_back(std::move(report));
  }

 private:
  struct Tally {
    PointPattern pattern;
    std::int64_t count = 0, worst = 0;
    long double distance = -1;
  };

  [[nodiscard]] bool is_written(std::int64_t index) const {
    return bounds_ && (bounds_->flags[index] & FieldBounds::kWritten);
  }

  /// Of the written elements alone: a fill value in the halo must not make wide bounds look narrow.
  [[nodiscard]] long double largest_magnitude() const {
    long double largest = 0;
    for (std::int64_t index = 0, size = ieee_.size(); index < size; ++index) {
      const long double magnitude = is_written(index) ? std::abs(widened(number_at(ieee_, index))) : 0;
      if (std::isfinite(magnitude)) largest = std::max(largest, magnitude);
    }
    return largest;
  }

  [[nodiscard]] double relative_width(std::int64_t index, long double scale) const {
    const long double lo = widened(number_at(bounds_->lo, index)), hi = widened(number_at(bounds_->hi, index));
    return lo < hi ? static_cast<double>((hi - lo) / scale) : 0;
  }

  [[nodiscard]] PointVerdict verdict_at(std::int64_t index, bool loose) const {
    if (same_bits(actual_, ieee_, index)) return PointVerdict::Identical;
    if (!is_written(index)) return PointVerdict::Wrong;
    const Number actual = number_at(actual_, index);
    if (is_nan(actual) && is_nan(number_at(ieee_, index))) return PointVerdict::Identical;
    const bool allowed =
        is_nan(actual) ? (bounds_->flags[index] & FieldBounds::kMayBeNan) != 0
                       : !below(actual, number_at(bounds_->lo, index)) && !below(number_at(bounds_->hi, index), actual);
    return !allowed ? PointVerdict::Wrong : loose ? PointVerdict::Undecided : PointVerdict::WithinBounds;
  }

  void count(std::int64_t index, Tally& tally) const {
    const long double apart = std::abs(widened(number_at(actual_, index)) - widened(number_at(ieee_, index)));
    const long double distance = std::isnan(apart) ? kInfinity : apart;
    if (distance > tally.distance) tally.distance = distance, tally.worst = index;
    tally.pattern.add(element_at(index).point);
    ++tally.count;
  }

  [[nodiscard]] interp::Element element_at(std::int64_t index) const {
    std::size_t axis = actual_.shape.size();
    const auto take = [&] {
      const std::int64_t length = actual_.shape[--axis];
      return std::exchange(index, index / length) % length;
    };
    interp::Element element{id_, {}, field_.data_dims};
    for (auto at = element.indices.rbegin(); at != element.indices.rend(); ++at) *at = take();
    if (field_.axes.k) element.point.k = take() - argument_.origin.k;
    if (field_.axes.j) element.point.j = take() - argument_.origin.j;
    if (field_.axes.i) element.point.i = take() - argument_.origin.i;
    return element;
  }

  [[nodiscard]] PointReport report_on(std::int64_t index) const {
    const Number ieee = number_at(ieee_, index);
    PointReport report{element_at(index), number_at(actual_, index), ieee, ieee, ieee, ieee};
    report.untouchable = !is_written(index);
    if (!report.untouchable) {
      report.lo = number_at(bounds_->lo, index), report.hi = number_at(bounds_->hi, index);
      report.may_be_nan = bounds_->flags[index] & FieldBounds::kMayBeNan;
    }
    return report;
  }

  const ir::Field& field_;
  ir::FieldId id_;
  const ir::Argument& argument_;
  ir::Index3 domain_;
  const ir::Array &actual_, &ieee_;
  const FieldBounds* bounds_;
};

/// Computes only the element's column.
std::optional<Number> exact_value(const ir::Program& program, const ir::Call& call, const interp::Limits& limits,
                                  const interp::Element& element) {
  // A reduction over I or J needs all columns, which on a large domain would hold up the verdict for minutes.
  const interp::Plan plan(program, call);
  const auto spans_columns = [](const interp::Step& step) { return step.spans_columns; };
  if (std::any_of(plan.steps.begin(), plan.steps.end(), spans_columns) &&
      1.0 * call.domain.i * call.domain.j * call.domain.k > kMostExactPoints) {
    return std::nullopt;
  }
  const ir::Field& field = program.fields[element.field];
  const ir::Index3 point = element.point;
  const interp::ExactRun run = interp::run_exact(program, call, limits, {{point.i, point.i + 1, point.j, point.j + 1}});
  if (run.unresolved) return std::nullopt;
  const std::int64_t first = interp::shape_of(field, call.arguments[element.field]).index_of(point);
  return number_at(run.outputs.at(field.name), first + interp::component_of(field, element.indices));
}

}  // namespace

Judge::Judge(const ir::Program& program, const ir::Call& call, const interp::Limits& limits, interp::Boxes boxes)
    : program_(program),
      call_(call),
      limits_(limits),
      boxes_(std::move(boxes)),
      ieee_(interp::run_ieee(program, call, limits, boxes_)) {}

Judgement Judge::judge(const ir::Arrays& actual, const Criteria& criteria) {
  if (!bounds_.contains(criteria.model)) {
    bounds_.emplace(criteria.model, interp::run_bounds(program_, call_, criteria.model, limits_, boxes_));
  }
  const interp::Bounds& bounds = bounds_.at(criteria.model);
  const ir::Extents extents = ir::compute_extents(program_);

  Judgement judgement;
  for (ir::FieldId id = 0; id < call_.arguments.size(); ++id) {
    const ir::Field& field = program_.fields[id];
    const ir::Array& given = call_.arguments[id].array;
    const bool written = ieee_.contains(field.name);
    const auto found = actual.find(field.name);
    if (found == actual.end() && written) {
      throw ir::InputError({field.pos, fmt::format("`{}` is written, but is not among the results", field.name),
                            "save each written parameter whole, under its own name", "missing-array"});
    }
    if (found == actual.end() || !extents.fields[id] || field.role == ir::Role::Scalar) continue;
    check_like(field, found->second, given);
    if (!written && found->second == given) continue;
    FieldJudge(field, id, call_, found->second, written ? ieee_.at(field.name) : given,
               written ? &bounds.at(field.name) : nullptr)
        .judge(criteria.max_width, judgement);
  }

  for (FieldReport& report : judgement.fields) {
    PointReport& worst = report.worst;
    if (!worst.untouchable) worst.exact = exact_value(program_, call_, limits_, worst.element);
    worst.ulps = ulps_between(worst.actual, worst.exact.value_or(worst.ieee), report.type);
    if (report.verdict == PointVerdict::Undecided) {
      report.widened_by = interp::find_widening(program_, call_, criteria.model, worst.element, limits_);
    }
  }
  std::stable_partition(judgement.fields.begin(), judgement.fields.end(),
                        [](const FieldReport& report) { return report.verdict == PointVerdict::Wrong; });
  return judgement;
}

}  // namespace plumbline::verify
