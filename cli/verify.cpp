#include <fmt/format.h>

#include "cli/command.h"
#include "cli/judging.h"
#include "cli/recorded_results.h"
#include "cli/scale.h"
#include "cli/subject_options.h"
#include "report/stencil_reports.h"
#include "report/subject.h"
#include "verify/diagnosis/causes.h"
#include "verify/registry.h"

namespace plumbline::cli {
namespace {

class Verify final : public Command {
 public:
  void declare(CLI::App& app) override {
    add_path(app, paths_);
    add_backend(app, backends_,
                "A backend to judge; may be repeated [default: each of ours that is available; for Fortran, gfortran "
                "and flang; for gt4py.next, embedded and roundtrip]");
    recording_.declare(app);
    subject_.declare(app);
    judging_.declare_criteria(app);
    judging_.declare_backend(app);
    judging_.declare_outputs(app);
    scale_.declare(app);
    add_html(app, reports_.html.path);
    add_junit(app, reports_.junit.path);
  }

  Outcome run() override {
    for (const std::string& spec : judging_.on_pythons(backends_)) targets_.push_back(judging_.target(spec));
    if (recording_.applies_to(paths_.size() == 1 ? paths_[0] : "", subject_)) return verify_recording();
    loader_ = subject_.loader();
    loader_.seeds_a_sample = scale_.sample > 0;
    const std::vector<verify::Located> located = loader_.locate_all(paths_);
    reports_.check(loader_.sources_of(located));
    std::set<ir::Language> languages;
    for (const verify::Located& each : backends_.empty() ? std::span(located) : std::span<const verify::Located>())
      languages.insert(verify::language_of(each));
    Outcome whole = choose_defaults(languages);
    merge(whole, report::for_each_stencil(located, std::bind_front(&Verify::judge, this),
                                          std::bind_front(&report::StencilReports::add, &reports_)));
    reports_.write(whole);
    return whole;
  }

 private:
  /// Adds to `targets_` if none was named, and says which of the default backends were left out.
  Outcome choose_defaults(const std::set<ir::Language>& languages) {
    std::vector<backend::BackendRef> defaults;
    for (const ir::Language language : languages)
      std::ranges::copy(verify::default_backends(language), std::back_inserter(defaults));
    Outcome outcome;
    Json skipped = Json::array();
    for (const backend::BackendRef& backend : defaults) {
      const backend::Availability availability = backend->availability();
      if (availability.available) {
        targets_.push_back(judging_.target(backend->name()));
        continue;
      }
      outcome.text += fmt::format("skipped {}: {}\n", backend->name(), availability.detail);
      skipped.push_back(Json::object({{"backend", backend->name()}, {"reason", availability.detail}}));
    }
    outcome.json["skipped"] = std::move(skipped);
    return outcome;
  }

  void judge(const verify::Located& located, Outcome& outcome) {
    verify::Subject subject = loader_.open(located.path, located.stencil);
    verify::VerifyOptions options = scale_.applied_to(judging_.verify_options(), loader_.seed);
    if (subject.stored.rejected) {
      return report::report_rejection(subject, loader_.reason_to_reject(subject, options.limits), outcome);
    }
    parse(subject);
    // A finding may have shrunk to a program that only has to compile.
    options.standard.needs_a_number = !subject.stored.found;
    options.charts = reports_.wants_charts();
    if (!subject.stored.found) verify::require_output(subject.parsed.program);
    loader_.bind(subject);
    report::introduce(subject, outcome);

    verify::Verifier verifier = verifier_for(subject, options);
    report::warn_of_idle_parts(subject, verifier.judge(0), options.standard, outcome);
    if (const std::optional<data::Npz>& expected = subject.stored.expected) {
      const Outcome held =
          report::outcome_of("expected.npz", judge_expected(verifier.judge(0), *expected, options.standard), {});
      absorb(outcome, held);
      outcome.json["expected"] = held.json;
    }
    judge_targets(verifier, outcome);
  }

  /// The untouched source, without optimisation. If that fails, the fault may be the reader's and no backend's.
  bool passes_control(verify::Verifier& verifier, Outcome& outcome) const {
    const backend::Target control = verify::parse_target(verify::kControlBackend, std::nullopt);
    if (std::ranges::count(targets_, control.spec, &backend::Target::spec) > 0) return true;
    Outcome judged = report::outcome_of(control, verifier.verify(control)[0]);
    outcome.json["control"] = judged.json;
    outcome.text += "  as a check of the reader," + judged.text.substr(1);
    return judged.status != verify::Status::Fault;
  }

  [[nodiscard]] bool is_for(const backend::Target& target, const ir::Program& program) const {
    return !backends_.empty() || std::ranges::count(verify::default_backends(program.language), target.backend->name(),
                                                    &backend::Backend::name) > 0;
  }

  Outcome verify_recording() {
    reports_.check(paths_);
    CallByCall calls(paths_[0], recording_);
    std::set<ir::Language> languages;
    for (const verify::RecordedCall& call : calls.recording.calls) {
      if (backends_.empty() && call.obstacle.empty())
        languages.insert(call.is_next ? ir::Language::Next : ir::Language::GTScript);
    }
    const Outcome skipped = choose_defaults(languages);
    verify::VerifyOptions options = scale_.applied_to(judging_.verify_options(), subject_.seed);
    options.charts = reports_.wants_charts();
    verify::Criteria criteria = judging_.criteria();
    criteria.charts = options.charts;
    RecordedResults recorded(calls.recording, recording_, "", subject_, criteria, options);
    std::vector<verify::Sequence> sequences(targets_.size(), verify::Sequence(calls.recording));
    const auto judge_call = [&](const verify::RecordedCall& call, Outcome& outcome) {
      const RecordedResults::Trial trial = recorded.trial_of(call);
      report::introduce(trial.subject, outcome);
      verify::Verifier verifier = verifier_for(trial.subject, options);
      verify::Result result = judge_file(verifier.judge(0), trial.results.values, criteria);
      put_causes_first(trial.subject.parsed.program, result.judgement->fields), excuse(call, result);
      reports_.draw(trial.label, result);
      const Outcome own = report::outcome_of(trial.label, result, criteria.model);
      absorb(outcome, own), outcome.json["recorded"] = own.json;
      recorded.keep(call, trial, verifier.judge(0), outcome);
      recording_.whole ? judge_sequences(call, sequences, options, outcome) : judge_targets(verifier, outcome);
      calls.look_for_nan(call, verifier.judge(0), outcome);
    };
    Outcome whole = calls.run(judge_call, reports_, recording_.whole);
    whole.text += skipped.text, whole.json.update(skipped.json);
    reports_.write(whole);
    return whole;
  }

  /// A backend that is right at each call, on its own earlier results, is right on the whole.
  void judge_sequences(const verify::RecordedCall& call, std::vector<verify::Sequence>& sequences,
                       const verify::VerifyOptions& options, Outcome& outcome) {
    outcome.json["results"] = Json::array();
    for (std::size_t n = 0; n < targets_.size(); ++n) {
      const verify::Subject subject = sequences[n].subject_of(call);
      if (!is_for(targets_[n], subject.parsed.program)) continue;
      verify::Verifier verifier = verifier_for(subject, options);
      verify::Judge& judge = verifier.judge(0);
      const backend::Execution execution =
          execute(targets_[n], judge.program(), {&subject.call, 1}, options.timeout)[0];
      add_result(targets_[n], judge.program(),
                 judge_execution(judge, execution, {targets_[n].model, options.standard, options.charts}), outcome);
      sequences[n].keep(call, subject, execution.arrays);
    }
  }

  void add_result(const backend::Target& target, const ir::Program& program, verify::Result result, Outcome& outcome) {
    if (result.judgement) put_causes_first(program, result.judgement->fields);
    reports_.draw(target.spec, result);
    const Outcome judged = report::outcome_of(target, result);
    absorb(outcome, judged);
    outcome.json["results"].push_back(judged.json);
  }

  void judge_targets(verify::Verifier& verifier, Outcome& outcome) {
    const ir::Program& program = verifier.judge(0).program();
    if (program.routine && !passes_control(verifier, outcome)) {
      outcome.json["results"] = Json::array();
      return absorb(outcome, {verify::Status::NoVerdict, "undecided",
                              "  so no backend is judged: either Plumbline or gfortran misreads this routine\n"});
    }
    outcome.json["results"] = Json::array();
    for (const backend::Target& target : targets_) {
      if (is_for(target, program)) add_result(target, program, verifier.verify(target)[0], outcome);
    }
    if (outcome.json["results"].empty())
      absorb(outcome, {verify::Status::NoVerdict, "unavailable", "  no backend is available\n"});
  }

  std::vector<std::string> paths_, backends_;
  RecordingOptions recording_;
  SubjectOptions subject_;
  JudgingOptions judging_;
  ScaleOptions scale_;
  verify::Loader loader_;
  report::StencilReports reports_{"verify"};
  std::vector<backend::Target> targets_;
};

}  // namespace

CommandEntry verify_command() {
  return {
      "verify", "Judge backends against the oracle",
      "On a case, the oracle is also held to expected.npz, and a case that expects `rejected` passes only if it is.\n\n"
      "Examples:\n  plumbline verify diffusion.py\n"
      "  plumbline verify cases/ --backend cpu --backend cpu,scan=outer,layout=kfirst --policy strict",
      std::make_unique<Verify>()};
}

}  // namespace plumbline::cli
