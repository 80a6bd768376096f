#include <fmt/format.h>

#include "cli/command.h"
#include "cli/judging.h"
#include "cli/scale.h"
#include "cli/subject_options.h"
#include "report/stencil_reports.h"
#include "report/subject.h"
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
    loader_ = subject_.loader();
    loader_.seeds_a_sample = scale_.sample > 0;
    const std::vector<verify::Located> located = loader_.locate_all(paths_);
    reports_.check(loader_.sources_of(located));
    Outcome whole = choose_defaults(located);
    merge(whole, report::for_each_stencil(located, std::bind_front(&Verify::judge, this),
                                          std::bind_front(&report::StencilReports::add, &reports_)));
    reports_.write(whole);
    return whole;
  }

 private:
  /// Adds to `targets_` if none was named, and says which of the default backends were left out.
  Outcome choose_defaults(const std::vector<verify::Located>& located) {
    std::set<ir::Language> languages;
    for (const verify::Located& each : backends_.empty() ? std::span(located) : std::span<const verify::Located>())
      languages.insert(verify::language_of(each));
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

  void judge_targets(verify::Verifier& verifier, Outcome& outcome) {
    const ir::Program& program = verifier.judge(0).program();
    if (program.routine && !passes_control(verifier, outcome)) {
      outcome.json["results"] = Json::array();
      return absorb(outcome, {verify::Status::NoVerdict, "undecided",
                              "  so no backend is judged: either Plumbline or gfortran misreads this routine\n"});
    }
    Json results = Json::array();
    for (const backend::Target& target : targets_) {
      if (backends_.empty() && std::ranges::count(verify::default_backends(program.language), target.backend->name(),
                                                  &backend::Backend::name) == 0)
        continue;
      const verify::Result result = verifier.verify(target)[0];
      reports_.draw(target.spec, result);
      const Outcome judged = report::outcome_of(target, result);
      absorb(outcome, judged);
      results.push_back(judged.json);
    }
    if (results.empty()) absorb(outcome, {verify::Status::NoVerdict, "unavailable", "  no backend is available\n"});
    outcome.json["results"] = std::move(results);
  }

  std::vector<std::string> paths_, backends_;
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
