#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.h"
#include "cli/explain_difference.h"
#include "cli/judging.h"
#include "cli/scale.h"
#include "cli/subject_options.h"
#include "interp/reach.h"
#include "ir/spelling.h"
#include "ir/walk.h"
#include "report/explanation.h"
#include "report/subject.h"
#include "support/text.h"

namespace plumbline::cli {
namespace {

ir::FieldId output_named(const ir::Program& program, const std::string& name) {
  const std::vector<bool> written = ir::written_fields(program);
  std::vector<std::string> names;
  ir::FieldId last = 0;
  for (ir::FieldId id = 0; id < written.size(); ++id) {
    if (!written[id] || !ir::is_parameter(program.fields[id].role)) continue;
    if (program.fields[id].name == (program.routine ? lower_case(name) : name)) return id;
    names.push_back(program.fields[last = id].name);
  }
  if (name.empty() && names.size() == 1) return last;
  throw usage_error(
      name.empty() ? "the stencil has several outputs" : fmt::format("the stencil has no output `{}`", name),
      fmt::format("write `--point NAME=I,J,K`, with one of {}", fmt::join(names, ", ")));
}

ir::Element read_point(const verify::Subject& subject, const std::string& text) {
  const std::size_t equals = text.find('=');
  const ir::FieldId id =
      output_named(subject.parsed.program, equals == std::string::npos ? "" : text.substr(0, equals));
  const ir::Field& field = subject.parsed.program.fields[id];
  const std::vector<std::int64_t> lengths = ir::shape_of(field, subject.call.domain);
  const std::vector<std::int64_t> numbers =
      equals + 1 == text.size() ? std::vector<std::int64_t>() : read_integers("--point", text.substr(equals + 1));
  if (subject.parsed.program.language != ir::Language::GTScript) {
    const ir::Grid grid = ir::grid_of(subject.parsed.program, subject.call, id);
    if (const auto index = numbers.size() == grid.axes.size() ? grid.index_of(numbers) : std::nullopt)
      return {id, *index};
    std::vector<std::string> ranges;
    for (const ir::Axis& axis : grid.axes) {
      const std::int64_t first = axis.start.value_or(-axis.origin);
      ranges.push_back(
          fmt::format("{}{}{} to {}", axis.name, axis.name.empty() ? "" : " ", first, first + axis.length - 1));
    }
    throw usage_error(fmt::format("`--point {}` is no element of `{}`", text, field.name),
                      fmt::format("give its subscripts, which run from ({})", fmt::join(ranges, ", ")));
  }
  if (!std::ranges::equal(numbers, lengths,
                          [](std::int64_t at, std::int64_t length) { return at >= 0 && at < length; })) {
    throw usage_error(fmt::format("`--point {}` is no point of `{}`", text, field.name),
                      fmt::format("give its axes ({}) and data indices, counted from the origin and below ({})",
                                  ir::spelling_of(field.axes), fmt::join(lengths, ", ")));
  }
  const std::optional<std::int64_t> index = ir::grid_of(subject.parsed.program, subject.call, id).index_of(numbers);
  if (!index) throw usage_error(fmt::format("`--point {}` lies outside the array of `{}`", text, field.name));
  return {id, *index};
}

class Explain final : public Command {
 public:
  void declare(CLI::App& app) override {
    add_path(app, path_);
    difference_.declare(app);
    recording_.declare(app);
    add(app, "--point", point_, "[NAME=]I,J,K", "The output point [default: the one with the widest bounds]");
    add(app, "--steps", steps_, "N", "The most steps to print; 0 for all");
    add(app, "--precision", precision_, "BITS", "In place of one point, try all outputs in this precision")
        ->check(CLI::IsMember({"32"}));
    add(app, "--max-error", max_error_, "X", "With `--precision`: the error that an output survives, over its size");
    subject_.declare(app);
    judging_.declare_criteria(app);
    judging_.declare_outputs(app);
    scale_.declare(app);
  }

  Outcome run() override {
    const bool is_recording = recording_.applies_to(path_, subject_);
    const bool is_of_a_call = recording_.call && (!point_.empty() || !precision_.empty());
    if (!difference_.actual.empty() || !difference_.against.empty() || (is_recording && !is_of_a_call))
      return report_on_difference(is_recording);
    if (difference_.reports.wants_charts() || scale_.sample || !judging_.outputs.empty())
      throw usage_error("`--html`, `--sample` and `--outputs` go with `--actual` or `--against`");
    if (!precision_.empty() && !point_.empty())
      throw usage_error("`--precision` looks at all points, so it does not go with `--point`");
    verify::Loader loader = subject_.loader();
    loader.seeks_tight_bounds = precision_.empty();
    const verify::Subject subject = is_recording ? chosen_call() : loader.load(path_);
    verify::require_output(subject.parsed.program);
    const verify::VerifyOptions options = scale_.applied_to(judging_.verify_options());
    Outcome outcome;
    report::introduce(subject, outcome);
    const Outcome explained = explaining_inputs(subject, [&] {
      return precision_.empty() ? explain_point(subject, options.limits)
                                : try_precision(subject, options.limits, outcome);
    });
    merge(outcome, explained);
    if (subject.seed && !precision_.empty())
      outcome.text += "note: the inputs were random; your own, with `--inputs`, may fare otherwise\n";
    return outcome;
  }

 private:
  [[nodiscard]] verify::Subject chosen_call() const {
    const CallByCall calls(path_, recording_);
    const verify::RecordedCall& call =
        *std::ranges::find(calls.recording.calls, recording_.call, &verify::RecordedCall::number);
    if (!call.obstacle.empty()) throw usage_error("that call could not be recorded: " + call.obstacle);
    return calls.recording.subject_of(call);
  }

  Outcome report_on_difference(bool is_recording) {
    if (!precision_.empty() || !point_.empty())
      throw usage_error("`--point` and `--precision` look at one call alone",
                        "give no `--actual` or `--against`; on a recording, give `--call N`");
    report::StencilReports& reports = difference_.reports;
    reports.check({subject_.inputs, difference_.actual, difference_.against, subject_.config, path_});
    Outcome outcome = !is_recording
                          ? explain_difference()
                          : difference_.search_recording(path_, recording_, subject_,
                                                         scale_.applied_to(judging_.verify_options(), subject_.seed),
                                                         judging_.criteria());
    if (!is_recording) reports.add({path_, subject_.stencil}, outcome);
    reports.write(outcome);
    return outcome;
  }

  Outcome explain_difference() {
    verify::Loader loader = subject_.loader();
    loader.actual = difference_.actual;
    loader.seeds_a_sample = scale_.sample > 0;
    const verify::Subject subject = loader.load(path_);
    verify::require_output(subject.parsed.program);
    const verify::VerifyOptions options = scale_.applied_to(judging_.verify_options(), loader.seed);
    if (loader.actual.empty()) {
      // Two sources are each other's ports.
      if (judging_.policy.empty()) judging_.policy = name_of(interp::Policy::Port);
      return difference_.find_parting(subject, subject_, options, judging_.criteria());
    }
    return difference_.find_suspects(subject, read_results(subject, loader.actual), loader.actual, options,
                                     judging_.criteria());
  }

  [[nodiscard]] Outcome explain_point(const verify::Subject& subject, const interp::Limits& limits) const {
    const ir::Program& program = subject.parsed.program;
    const verify::Criteria criteria = judging_.criteria();
    const std::optional<ir::Element> element =
        point_.empty() ? verify::widest_element(program, subject.call, criteria, limits) : read_point(subject, point_);
    if (!element) throw usage_error("on these inputs the stencil writes no point", "give `--point`, or other inputs");
    // Only `ieee` can tell that a run has no meaning.
    static_cast<void>(
        interp::run_ieee(program, subject.call, limits, interp::column_holding(program, subject.call, *element)));
    return report::explain_steps(ir::locate(program, subject.call, *element),
                                 interp::trace(program, subject.call, criteria.model, *element, limits), steps_);
  }

  [[nodiscard]] Outcome try_precision(const verify::Subject& subject, const interp::Limits& limits,
                                      Outcome& warned) const {
    const ir::Program& program = subject.parsed.program;
    const verify::Judge judge(program, subject.call, limits);
    report::warn_of_idle_parts(subject, judge, {}, warned);
    return report::explain_precision(
        verify::try_single_precision(program, subject.call, judge.ieee(), max_error_, limits), max_error_);
  }

  std::string path_, point_, precision_;
  std::uint64_t steps_ = 30;
  double max_error_ = 1e-4;
  DifferenceOptions difference_;
  RecordingOptions recording_;
  SubjectOptions subject_;
  JudgingOptions judging_;
  ScaleOptions scale_;
};

}  // namespace

CommandEntry explain_command() {
  return {"explain", "Find the line behind a result that differs, or show how one point came by its value",
          "Examples:\n  plumbline explain adjust.f90 --inputs before.npz --actual after.npz --policy port\n"
          "  plumbline explain adjust.f90 --inputs before.npz --against adjust.py\n"
          "  plumbline explain diffusion.py --point out=3,4,5\n"
          "  plumbline explain diffusion.py --inputs in.nc --origin 2,2,0 --precision 32",
          std::make_unique<Explain>()};
}

}  // namespace plumbline::cli
