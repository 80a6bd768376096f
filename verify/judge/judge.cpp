#include "verify/judge/judge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "interp/reach.h"
#include "ir/extents.h"
#include "verify/judge/field_tally.h"
#include "verify/judge/numbers.h"
#include "verify/judge/sample.h"

namespace plumbline::verify {
namespace {

/// Past this, what explains a point is not computed for a program that reduces across columns. Such a reduction needs
/// all columns, which would hold up the verdict for minutes.
constexpr double kMostExplainedPoints = 1 << 19;
/// A Fortran routine always runs whole.
constexpr std::int64_t kMostExplainedStores = 1 << 20;
/// In statements times levels. The ties of a large scheme stay unresolved at any precision, and the highest take
/// seconds.
constexpr std::int64_t kLongColumn = 10'000, kBitsForALongColumn = 128;

std::vector<std::string> outputs_of(const ir::Program& program) {
  const std::vector<bool> written = ir::written_fields(program);
  std::vector<std::string> names;
  for (ir::FieldId id = 0; id < written.size(); ++id) {
    if (written[id] && ir::is_parameter(program.fields[id].role)) names.push_back(program.fields[id].name);
  }
  return names;
}

void check_like(const ir::Field& field, const Array& actual, const Array& given) {
  if (actual.type != given.type) {
    throw InputError(
        {field.pos,
         fmt::format("`{}` is declared {}, but came back as {}", field.name, name_of(given.type), name_of(actual.type)),
         "save the array in the type that the stencil declares", "array-type"});
  }
  if (actual.shape != given.shape) {
    throw InputError({field.pos,
                      fmt::format("`{}` went in with shape ({}), but came back with shape ({})", field.name,
                                  fmt::join(given.shape, ", "), fmt::join(actual.shape, ", ")),
                      "save the whole array, halo included", "array-shape"});
  }
}

/// The parameters that are to be judged: the outputs, and any input that has changed. Their bounds are still missing.
std::vector<FieldResult> results_in(const Judge& judge, const Arrays& actual, const Standard& standard) {
  const ir::Extents extents = ir::compute_extents(judge.program());
  std::vector<FieldResult> results;
  for (ir::FieldId id = 0; id < judge.call().arguments.size(); ++id) {
    const ir::Field& field = judge.program().fields[id];
    const Array& given = judge.call().arguments[id].array;
    const bool written = judge.ieee().contains(field.name);
    if (written ? !standard.judges(field.name) : field.starts_undefined) continue;
    const auto found = actual.find(field.name);
    if (found == actual.end() && written) {
      throw InputError({field.pos, fmt::format("`{}` is written, but is not among the results", field.name),
                        "save each written parameter whole, under its own name, or name the others with `--outputs`",
                        "missing-array"});
    }
    if (found == actual.end() || !extents.fields[id] || field.role == ir::Role::Scalar) continue;
    check_like(field, found->second, given);
    if (written || found->second != given)
      results.push_back({field, id, ir::grid_of(judge.program(), judge.call(), id), found->second,
                         written ? judge.ieee().at(field.name) : given});
  }
  return results;
}

/// Empty for all.
std::vector<bool> elements_in_play(const Judge& judge, const FieldResult& result, const Criteria& criteria) {
  std::vector<bool> judged = elements_to_judge(judge.program(), judge.call(), result.id, judge.sample());
  if (result.field.starts_undefined) {
    for (const std::uint8_t flags : result.bounds->flags)
      judged.push_back((flags & interp::FieldBounds::kWritten) != 0);
  }
  const auto left_out = criteria.left_out.find(result.field.name);
  if (left_out == criteria.left_out.end()) return judged;
  judged.resize(left_out->second.size(), true);
  for (std::size_t index = 0; index < judged.size(); ++index) judged[index] = judged[index] && !left_out->second[index];
  return judged;
}

bool can_explain(const Judge& judge) {
  if (judge.program().routine) return judge.coverage().stores <= kMostExplainedStores;
  double points = 1;
  for (const ir::Axis& axis : ir::grid_of(judge.call()).axes) points *= static_cast<double>(axis.points);
  return points <= kMostExplainedPoints || !interp::needs_all_columns(judge.program());
}

/// Computes only the element's column.
std::optional<Number> exact_value(const Judge& judge, ir::Element element) {
  const ir::Program& program = judge.program();
  interp::Limits limits = judge.limits();
  if ((program.routine ? judge.coverage().stores : interp::work_in_a_column(program, judge.call())) > kLongColumn)
    limits.precision_bits = kBitsForALongColumn;
  const interp::ExactRun run =
      interp::run_exact(program, judge.call(), limits, interp::column_holding(program, judge.call(), element));
  if (run.unresolved) return std::nullopt;
  return number_at(run.outputs.at(program.fields[element.field].name), element.index);
}

std::optional<SourcePos> branch_of(const Judge& judge, const interp::ErrorModel& model, const Hearing& hearing,
                                   ir::Element element) {
  if (!hearing.jumper || !can_explain(judge)) return std::nullopt;
  return interp::find_branch(judge.program(), judge.call(), model, *hearing.jumper, element, judge.limits());
}

void explain(const Judge& judge, const interp::ErrorModel& model, FieldReport& report) {
  PointReport& worst = report.worst;
  if (!worst.untouchable) worst.exact = can_explain(judge) ? exact_value(judge, worst.element) : std::nullopt;
  worst.ulps = ulps_between(worst.actual, worst.exact.value_or(worst.ieee), report.type);
  if (report.verdict != Verdict::Undecided) return;
  report.widened_by = interp::find_widening(judge.program(), judge.call(), model, worst.element, judge.limits());
  report.branch = branch_of(judge, model, worst.appeal.hearing, worst.element);
}

/// Says what the verdict rests on, or what stands in its way.
void explain(const Judge& judge, const Criteria& criteria, std::span<const OpenPoint> appealed, Judgement& judgement) {
  const auto jumped = [&](const OpenPoint& each) {
    return each.appeal.hearing.matches_jumper && rule_on(each.point(), criteria, each.appeal) == Ruling::Witnessed;
  };
  judgement.jumped = std::ranges::count_if(appealed, jumped);
  for (FieldReport& report : judgement.fields) explain(judge, criteria.model, report);
  std::stable_partition(judgement.fields.begin(), judgement.fields.end(),
                        [](const FieldReport& each) { return each.verdict == Verdict::Wrong; });
  if (judgement.jumped == 0) return;
  const OpenPoint& first = *std::ranges::find_if(appealed, jumped);
  judgement.branch = branch_of(judge, criteria.model, first.appeal.hearing, first.element());
}

}  // namespace

Judge::Judge(const ir::Program& program, const ir::Call& call, const interp::Limits& limits, interp::Columns sample)
    : program_(program),
      call_(call),
      limits_(limits),
      sample_(std::move(sample)),
      ieee_(interp::run_ieee(program, call, limits, sample_, &coverage_)),
      has_meaning_everywhere_(sample_.empty() || !interp::may_lack_meaning(program)) {}

interp::Columns Judge::no_columns() const {
  return interp::Columns(ir::grid_of(call_).count(ir::Axis::Kind::Horizontal));
}

void Judge::require_meaning_everywhere() {
  if (!std::exchange(has_meaning_everywhere_, true)) static_cast<void>(interp::run_ieee(program_, call_, limits_));
}

const interp::Bounds& Judge::bounds_for(const Criteria& criteria) {
  const interp::Columns none = no_columns();
  if (!bounds_.contains(criteria.model)) {
    bounds_.emplace(criteria.model,
                    KnownBounds{interp::run_bounds(program_, call_, criteria.model, limits_, sample_), none});
  }
  KnownBounds& known = bounds_.at(criteria.model);
  if (!interp::can_tighten(program_, criteria.model)) return known.bounds;

  // Under `port` the intervals of a recurrence can hide a slip long before they are loose.
  const bool tightens_all = criteria.model.policy == interp::Policy::Port;
  interp::Columns wanted = none;
  for (ir::FieldId id = 0; id < call_.arguments.size(); ++id) {
    const ir::Field& field = program_.fields[id];
    if (!ieee_.contains(field.name) || !criteria.standard.judges(field.name)) continue;
    const Array& values = ieee_.at(field.name);
    const ir::Grid grid = ir::grid_of(program_, call_, id);
    const interp::FieldBounds& bounds = known.bounds.at(field.name);
    for (std::int64_t index = 0, size = values.size(); index < size; ++index) {
      const std::optional<Allowed> allowed = allowed_at(bounds, index);
      if (!allowed) continue;
      if (!tightens_all && !is_loose(*allowed, number_at(values, index), field.type, criteria.standard)) continue;
      const std::int64_t column = grid.column_of(index).value();
      if (!known.tightened[column]) wanted[column] = known.tightened[column] = true;
    }
  }
  if (wanted != none) interp::tighten_bounds(program_, call_, criteria.model, limits_, wanted, known.bounds);
  return known.bounds;
}

Judgement Judge::judge(const Arrays& actual, const Criteria& criteria) {
  require_outputs(program_, criteria.standard.outputs);
  std::vector<FieldResult> results = results_in(*this, actual, criteria.standard);
  const interp::Bounds& bounds = bounds_for(criteria);
  Judgement judgement{.sampled_columns = std::ranges::count(sample_, true)};
  for (const auto& output : ieee_) {
    if (!criteria.standard.judges(output.first)) judgement.not_judged.push_back(output.first);
  }

  std::map<ir::FieldId, FieldTally> tallies;
  std::vector<OpenPoint> open;
  for (FieldResult& result : results) {
    if (bounds.contains(result.field.name)) result.bounds = &bounds.at(result.field.name);
    const ir::Grid domain = program_.script ? result.grid : ir::grid_of(call_);
    FieldTally& tally = tallies.try_emplace(result.id, result, domain, criteria, judgement).first->second;
    tally.add_all(elements_in_play(*this, result, criteria), open);
  }
  hear_appeals(*this, criteria, open);
  for (const OpenPoint& point : open) tallies.at(point.result->id).add(point);

  Ruling worst = Ruling::Identical;
  for (auto& tally : tallies) worst = std::max(worst, tally.second.finish());
  judgement.verdict = verdict_on(worst, judgement.points - judgement.not_finite, criteria.standard);
  explain(*this, criteria, open, judgement);
  return judgement;
}

bool has_output(const ir::Program& program) { return !outputs_of(program).empty(); }

void require_output(const ir::Program& program) {
  if (has_output(program)) return;
  if (program.routine) {
    throw InputError({program.pos, "this routine writes no numeric argument or module variable, so it has no result",
                      "choose another with `--routine NAME`", "no-output"});
  }
  if (program.script)
    throw InputError({program.pos, "this program has no statement, so it has no result", "call an operator with `out=`",
                      "no-output"});
  throw InputError({program.pos, "this stencil writes no parameter, so it has no result",
                    "assign to a parameter; any other name makes a temporary", "no-output"});
}

void require_outputs(const ir::Program& program, const std::set<std::string>& names) {
  if (names.empty()) return;
  const std::vector<std::string> outputs = outputs_of(program);
  for (const std::string& name : names) {
    if (std::ranges::count(outputs, name) > 0) continue;
    throw InputError({program.pos, fmt::format("`{}` is no output of `{}`", name, program.name),
                      fmt::format("its outputs are {}", fmt::join(outputs, ", ")), "unknown-output"});
  }
}

}  // namespace plumbline::verify
