#include <fmt/format.h>

#include "cli/command.h"
#include "cli/judging.h"
#include "cli/recorded_results.h"
#include "cli/scale.h"
#include "cli/subject_options.h"
#include "report/stencil_reports.h"
#include "report/subject.h"
#include "support/files.h"
#include "verify/diagnosis/causes.h"
#include "verify/diagnosis/other_axes.h"
#include "verify/judge/masked.h"

namespace plumbline::cli {
namespace {

class Compare final : public Command {
 public:
  void declare(CLI::App& app) override {
    add_path(app, path_);
    add(app, "--actual", actual_, "FILE",
        "An .npz or NetCDF file, or a Serialbox folder, with each written parameter, whole");
    recording_.declare(app);
    subject_.declare(app);
    judging_.declare_criteria(app);
    judging_.declare_outputs(app);
    scale_.declare(app);
    add_html(app, reports_.html.path);
    add_junit(app, reports_.junit.path);
  }

  Outcome run() override {
    reports_.check({subject_.inputs, actual_, subject_.config, path_});
    if (recording_.applies_to(path_, subject_)) return compare_recording();
    if (actual_.empty()) throw usage_error("--actual is required", "see `plumbline compare --help`");
    Outcome outcome;
    try {
      outcome = compare();
    } catch (const std::exception&) {
      outcome = report::outcome_of_exception();
    }
    reports_.add({path_, subject_.stencil}, outcome);
    reports_.write(outcome);
    return outcome;
  }

 private:
  Outcome compare_recording() {
    verify::Criteria criteria = judging_.criteria();
    criteria.charts = reports_.wants_charts();
    const verify::VerifyOptions options = scale_.applied_to(judging_.verify_options(), subject_.seed);
    CallByCall calls(path_, recording_);
    RecordedResults results(calls.recording, recording_, actual_, subject_, criteria, options);
    const auto compare_call = [&](const verify::RecordedCall& call, Outcome& outcome) {
      const RecordedResults::Trial trial = results.trial_of(call);
      verify::Verifier verifier = verifier_for(trial.subject, options);
      verify::Judge& judge = verifier.judge(0);
      report::introduce(trial.subject, outcome);
      if (trial.is_judged) {
        verify::Result result = judge_masked(judge, {}, trial.results, trial.criteria);
        put_causes_first(judge.program(), result.judgement->fields), excuse(call, result);
        merge(outcome, report::outcome_of(trial.label, result, criteria.model));
        reports_.draw(trial.label, result);
      }
      calls.look_for_nan(call, judge, outcome);
      results.keep(call, trial, judge, outcome);
    };
    Outcome outcome = calls.run(compare_call, reports_, recording_.whole);
    reports_.write(outcome);
    return outcome;
  }

  Outcome compare() {
    verify::Criteria criteria = judging_.criteria();
    criteria.charts = reports_.wants_charts();
    verify::Loader loader = subject_.loader();
    loader.actual = actual_;
    loader.seeds_a_sample = scale_.sample > 0;
    const verify::Subject subject = loader.load(path_);
    verify::require_output(subject.parsed.program);
    data::DataFile actual = read_results(subject, actual_);
    const verify::VerifyOptions options = scale_.applied_to(judging_.verify_options(), loader.seed);

    verify::Verifier verifier = verifier_for(subject, options);
    verify::Judge& judge = verifier.judge(0);
    verify::Result result = judge_masked(judge, subject.masks, std::move(actual), criteria);
    const std::string other_axes = axes_that_pass(loader, subject, judge, result, options, judging_.criteria());
    if (!other_axes.empty() && !subject.settings.layout.axes.contains("")) {
      throw file_error(actual_,
                       fmt::format("the result is wrong with the axes as I, J, K, but passes with `{}`", other_axes),
                       "give that, if it is the arrays' order; if not, `--axes IJK` shows what is wrong", "transposed");
    }

    put_causes_first(subject.parsed.program, result.judgement->fields);
    Outcome outcome;
    report::introduce(subject, outcome);
    report::warn_of_idle_parts(subject, judge, criteria.standard, outcome);
    outcome.json["actual"] = actual_;
    merge(outcome, report::outcome_of(actual_, result, criteria.model));
    if (subject.seed && outcome.status == verify::Status::Fault) {
      outcome.text += "  note: the inputs were random; if the arrays were computed from others, give `--inputs`\n";
    }
    if (!other_axes.empty()) outcome.text += fmt::format("  note: it would pass with `{}`\n", other_axes);
    if (outcome.status == verify::Status::Fault)
      outcome.text += "  note: `plumbline explain`, with the same arguments, looks for the line\n";
    reports_.draw(actual_, result);
    return outcome;
  }

  std::string path_, actual_;
  RecordingOptions recording_;
  SubjectOptions subject_;
  JudgingOptions judging_;
  ScaleOptions scale_;
  report::StencilReports reports_{"compare"};
};

}  // namespace

CommandEntry compare_command() {
  return {
      "compare", "Judge arrays that were computed elsewhere against the oracle",
      "The inputs are the arrays as they were before the call, outputs included. Any input that is also in the\n"
      "actual file must be unchanged.\n\n"
      "Example:\n  plumbline compare diffusion.py --inputs before.npz --origin 2,2,0 --actual after.npz --libm cuda",
      std::make_unique<Compare>()};
}

}  // namespace plumbline::cli
