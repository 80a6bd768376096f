#include "cli/explain_difference.h"

#include "cli/recorded_results.h"
#include "report/parting.h"
#include "report/subject.h"
#include "report/suspects.h"

namespace plumbline::cli {

void DifferenceOptions::declare(CLI::App& app) {
  add(app, "--actual", actual, "FILE", "Results that were computed elsewhere: rank the lines that would explain them");
  add(app, "--against", against, "OTHER", "A second source, in any language: find where the two first part")
      ->excludes("--actual");
  add(app, "--against-with", against_with_, "OPTIONS",
      "The options that choose the program and the inputs of OTHER, in quotes [default: those of PATH]")
      ->needs("--against");
  add(app, "--pair", pairs_, "NAME=OTHER", "What OTHER calls a parameter; may be repeated")->needs("--against");
  add_html(app, reports.html.path, "the suspects, and maps of the errors");
}

Outcome DifferenceOptions::find_suspects(const verify::Subject& subject, const data::DataFile& results,
                                         const std::string& label, const verify::VerifyOptions& options,
                                         verify::Criteria criteria) {
  criteria.charts = reports.wants_charts();
  verify::Verifier verifier = verifier_for(subject, options);
  const verify::Inquest inquest = verify::find_suspects(verifier.judge(0), subject.masks, results, criteria);
  Outcome outcome;
  report::introduce(subject, outcome);
  if (subject.seed && status_of(inquest.result.verdict) == verify::Status::Fault)
    outcome.text += "  note: the inputs were random; if the arrays were computed from others, give `--inputs`\n";
  reports.explain(outcome, inquest.result, report::summary_of(inquest), report::lines_of(inquest));
  outcome.json["actual"] = label;
  merge(outcome, report::outcome_of(label, inquest, criteria.model));
  return outcome;
}

Outcome DifferenceOptions::search_recording(const std::string& path, const RecordingOptions& recording,
                                            const SubjectOptions& own, const verify::VerifyOptions& options,
                                            verify::Criteria criteria) {
  if (!against.empty()) throw usage_error("`--against` goes with a source", "give another recording with `--actual`");
  criteria.charts = reports.wants_charts();
  CallByCall calls(path, recording);
  RecordedResults results(calls.recording, recording, actual, own, criteria, options);
  Json suspects = Json::array();
  const auto explain_call = [&](const verify::RecordedCall& call, Outcome& outcome) {
    const RecordedResults::Trial trial = results.trial_of(call);
    verify::Verifier verifier = verifier_for(trial.subject, options);
    verify::Judge& judge = verifier.judge(0);
    report::introduce(trial.subject, outcome);
    verify::Inquest inquest;
    if (trial.is_judged) inquest.result = judge_by_proof_first(judge, {}, trial.results, trial.criteria);
    if (trial.is_judged && (recording.call || status_of(inquest.result.verdict) != verify::Status::Agreed)) {
      inquest = verify::find_suspects(judge, {}, trial.results, trial.criteria);
      for (verify::Suspect& suspect : inquest.suspects) suspect.pos = calls.recording.original_of(call, suspect.pos);
      excuse(call, inquest.result);
      reports.explain(outcome, inquest.result, report::summary_of(inquest), report::lines_of(inquest));
      merge(outcome, report::outcome_of(trial.label, inquest, criteria.model));
      suspects = outcome.json["suspects"];
    } else if (trial.is_judged) {
      merge(outcome, report::outcome_of(trial.label, inquest.result, criteria.model));
    }
    calls.look_for_nan(call, judge, outcome);
    results.keep(call, trial, judge, outcome);
  };
  Outcome whole = calls.run(explain_call, reports, true);
  whole.json["suspects"] = std::move(suspects);
  return whole;
}

SubjectOptions DifferenceOptions::options_of_other(const verify::Subject& subject, const SubjectOptions& own) const
    try {
  SubjectOptions other;
  if (against_with_.empty() && front::is_fortran(against) == (subject.parsed.program.routine != nullptr)) {
    other.default_real = own.default_real, other.stencil = own.stencil, other.config = own.config;
    other.include = own.include, other.definitions = own.definitions;
  }
  CLI::App app;
  app.set_help_flag();
  other.declare(app);
  app.parse(against_with_);
  return other;
} catch (const CLI::ParseError& error) {
  throw usage_error(std::string("in `--against-with`: ") + error.what(),
                    "it takes the options that choose a program and its inputs");
}

Outcome DifferenceOptions::find_parting(const verify::Subject& subject, const SubjectOptions& own,
                                        const verify::VerifyOptions& options, verify::Criteria criteria) {
  criteria.charts = reports.wants_charts();
  const verify::Counterpart other(subject, options_of_other(subject, own).loader(), against,
                                  read_pairs("--pair", pairs_, "as in `--pair t=temperature`"));
  verify::require_output(other.subject.parsed.program);
  verify::Verifier verifier = verifier_for(subject, options);
  const verify::Comparison comparison = compare_sources(verifier.judge(0), other, criteria);
  Outcome outcome;
  report::introduce(subject, outcome);
  report::add_warnings(outcome, other.subject.parsed.warnings);
  reports.explain(outcome, comparison.result, report::summary_of(comparison), report::lines_of(comparison));
  outcome.json["against"] = against;
  merge(outcome, report::outcome_of(against, comparison, criteria.model));
  return outcome;
}

}  // namespace plumbline::cli
