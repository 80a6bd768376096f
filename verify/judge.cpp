#include "verify/judge.h"

#include <fmt/format.h>

#include <utility>

#include "ir/extents.h"
#include "verify/judge_field.h"
#include "verify/numbers.h"
#include "verify/sample.h"

namespace plumbline::verify {
namespace {

constexpr double kMostExactPoints = 1 << 19;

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
      ieee_(interp::run_ieee(program, call, limits, boxes_, &stored_)),
      has_meaning_everywhere_(boxes_.empty() || !may_lack_meaning(program)) {}

void Judge::require_meaning_everywhere() {
  if (!std::exchange(has_meaning_everywhere_, true)) static_cast<void>(interp::run_ieee(program_, call_, limits_));
}

Judgement Judge::judge_points(const ir::Arrays& actual, const Criteria& criteria, const interp::Bounds& bounds,
                              std::vector<bool>& loose) const {
  const ir::Extents extents = ir::compute_extents(program_);
  const std::vector<bool> sampled = boxes_.empty() ? std::vector<bool>() : columns_in(boxes_, call_.domain);
  Judgement judgement{.sampled_columns = std::ranges::count(sampled, true)};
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
    judge_field(
        {field, id, found->second, written ? ieee_.at(field.name) : given, written ? &bounds.at(field.name) : nullptr},
        call_, criteria, sampled, loose, judgement);
  }
  return judgement;
}

bool Judge::tighten(const interp::ErrorModel& model, const std::vector<bool>& loose, KnownBounds& known) const {
  interp::Boxes boxes;
  for (std::int64_t n = 0; n < std::ssize(loose); ++n) {
    if (!loose[n] || known.tightened[n]) continue;
    known.tightened[n] = true;
    const std::int64_t i = n / call_.domain.j, j = n % call_.domain.j;
    if (boxes.empty() || boxes.back().i_begin != i || boxes.back().j_end != j) boxes.push_back({i, i + 1, j, j});
    ++boxes.back().j_end;
  }
  return !boxes.empty() && interp::tighten_bounds(program_, call_, model, limits_, boxes, known.bounds);
}

Judgement Judge::judge(const ir::Arrays& actual, const Criteria& criteria) {
  std::vector<bool> loose(call_.domain.i * call_.domain.j);
  if (!bounds_.contains(criteria.model)) {
    bounds_.emplace(criteria.model,
                    KnownBounds{interp::run_bounds(program_, call_, criteria.model, limits_, boxes_), loose});
  }
  KnownBounds& known = bounds_.at(criteria.model);
  Judgement judgement = judge_points(actual, criteria, known.bounds, loose);
  if (judgement.loose > 0 && tighten(criteria.model, loose, known)) {
    judgement = judge_points(actual, criteria, known.bounds, loose);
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
