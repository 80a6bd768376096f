#include <fmt/format.h>

#include "cli/command.h"
#include "cli/judging.h"
#include "cli/scale.h"
#include "cli/subject_options.h"
#include "report/stencil_reports.h"
#include "report/subject.h"
#include "support/files.h"
#include "verify/diagnosis/other_axes.h"
#include "verify/judge/masked.h"

namespace plumbline::cli {
namespace {

class Compare final : public Command {
 public:
  void declare(CLI::App& app) override {
    add_path(app, path_);
    add(app, "--actual", actual_, "FILE", "An .npz or NetCDF file with each written parameter, whole")->required();
    subject_.declare(app);
    judging_.declare_criteria(app);
    judging_.declare_outputs(app);
    scale_.declare(app);
    add_html(app, reports_.html.path);
    add_junit(app, reports_.junit.path);
  }

  Outcome run() override {
    reports_.check({subject_.inputs, actual_, subject_.config, path_});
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
  Outcome compare() {
    verify::Criteria criteria = judging_.criteria();
    criteria.charts = reports_.wants_charts();
    verify::Loader loader = subject_.loader();
    loader.actual = actual_;
    loader.seeds_a_sample = scale_.sample > 0;
    const verify::Subject subject = loader.load(path_);
    verify::require_output(subject.parsed.program);
    data::DataFile actual = read_data(subject, actual_, data::Digits::All);
    const verify::VerifyOptions options = scale_.applied_to(judging_.verify_options(), loader.seed);

    verify::Verifier verifier = verifier_for(subject, options);
    verify::Judge& judge = verifier.judge(0);
    const verify::Result result = judge_masked(judge, subject.masks, std::move(actual), criteria);
    const std::string other_axes = axes_that_pass(loader, subject, judge, result, options, judging_.criteria());
    if (!other_axes.empty() && !subject.settings.layout.axes.contains("")) {
      throw file_error(actual_,
                       fmt::format("the result is wrong with the axes as I, J, K, but passes with `{}`", other_axes),
                       "give that, if it is the arrays' order; if not, `--axes IJK` shows what is wrong", "transposed");
    }

    Outcome outcome;
    report::introduce(subject, outcome);
    report::warn_of_idle_parts(subject, judge, criteria.standard, outcome);
    outcome.json["actual"] = actual_;
    merge(outcome, report::outcome_of(actual_, result, criteria.model));
    if (subject.seed && outcome.status == verify::Status::Fault) {
      outcome.text += "  note: the inputs were random; if the arrays were computed from others, give `--inputs`\n";
    }
    if (!other_axes.empty()) outcome.text += fmt::format("  note: it would pass with `{}`\n", other_axes);
    reports_.draw(actual_, result);
    return outcome;
  }

  std::string path_, actual_;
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
