#include <fmt/format.h>

#include "cli/command.h"
#include "cli/judging.h"
#include "cli/subject_options.h"
#include "fuzz/inquiry.h"
#include "fuzz/report.h"
#include "report/progress.h"
#include "report/subject.h"
#include "support/files.h"
#include "support/text.h"
#include "verify/registry.h"

namespace plumbline::cli {
namespace {

namespace fs = std::filesystem;

Outcome known_outcome(const fuzz::Finding& finding, const fs::path& known) {
  Outcome outcome{verify::Status::Agreed, finding.found().verdict,
                  fmt::format("{}: {}, which is the known finding {}\n", finding.found().backend,
                              finding.signature.symptom, known.string()),
                  fuzz::to_json(finding)};
  outcome.json["known"] = known.string();
  return outcome;
}

class Reduce final : public Command {
 public:
  void declare(CLI::App& app) override {
    add_path(app, path_);
    add_backend(app, backend_,
                "The backend that fails [default: a finding's own, else the first of those of `verify` that fails]");
    add(app, "--out,-o", out_, "DIR", "A new or empty folder for the result [default: NAME-reduced]");
    add(app, "--known", known_, "DIR", "Findings that are not to count as new; may be repeated");
    add(app, "--time", time_, "TIME", "Keep the best so far after this long");
    subject_.declare(app);
    judging_.declare_policy(app, "a finding's own, else the backend's own, else contract");
    judging_.declare_port_ulps(app);
    judging_.declare_max_width(app);
    judging_.declare_loop_steps(app);
    judging_.declare_backend(app);
  }

  Outcome run() override {
    Outcome outcome = find_and_reduce();
    outcome.json.emplace("known", nullptr);
    return outcome;
  }

 private:
  Outcome find_and_reduce() {
    judging_.choose_python();
    const std::vector<fuzz::Finding> known = fuzz::load_findings(known_);
    const verify::Subject subject = subject_.loader().load(path_);
    const fs::path out = choose_folder();
    const std::optional<fuzz::Finding> finding =
        subject.stored.found ? std::optional(fuzz::load_finding(path_)) : std::nullopt;
    // On the user's own text, so that a run without meaning points there.
    (void)explaining_inputs(subject, [&] {
      return interp::run_ieee(subject.parsed.program, subject.call, judging_.verify_options().limits);
    });

    Outcome outcome;
    report::introduce(subject, outcome);
    for (fuzz::Setup& setup : setups(finding, subject.parsed.program.language)) {
      if (judging_.port_ulps) setup.port_ulps = judging_.criteria().model.port_ulps;
      const fuzz::Failure failure = fuzz::try_subject(subject, setup);
      if (failure.seen.is_fault()) return reduce(failure, finding, known, out);
      absorb(outcome, report::outcome_of(setup.target(), failure.seen.result));
    }
    if (outcome.verdict.empty())
      absorb(outcome, {verify::Status::NoVerdict, "unavailable", "  no backend is available\n"});
    outcome.text += "no failure to reduce\n";
    return outcome;
  }

  fs::path choose_folder() const {
    const fs::path input = fs::canonical(path_);
    fs::path out =
        !out_.empty() ? out_ : (fs::is_directory(input) ? input.filename() : input.stem()).string() + "-reduced";
    if (std::error_code ignored; fs::exists(out, ignored) && !(fs::is_directory(out) && fs::is_empty(out, ignored))) {
      throw file_error(out, "this exists, and is never overwritten", "give a new or empty folder with --out",
                       "output-exists");
    }
    return out;
  }

  std::vector<fuzz::Setup> setups(const std::optional<fuzz::Finding>& finding, ir::Language language) const {
    const std::optional<interp::Policy> policy = judging_.given_policy();
    const verify::VerifyOptions options = judging_.verify_options();
    if (finding) {
      fuzz::Setup setup = fuzz::setup_of(*finding, backend_, options.timeout);
      if (policy) setup.policy = policy;
      if (options.standard.max_width) setup.verify.standard = options.standard;
      setup.verify.limits = options.limits;
      return {setup};
    }
    if (!backend_.empty()) return {fuzz::parse_setup(backend_, policy, options)};
    std::vector<fuzz::Setup> available;
    for (const backend::BackendRef& backend : verify::default_backends(language)) {
      if (backend->availability().available) available.push_back({backend, {}, policy, options});
    }
    return available;
  }

  fuzz::ShrinkOptions shrink_options(bool rename, report::ProgressLine& line) const {
    fuzz::ShrinkOptions options{.rename = rename};
    if (time_) options.deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(*time_);
    options.on_progress = [&line](const fuzz::Specimen& best) {
      const auto [i, j, k] = best.call.domain;
      const std::string domain =
          best.program.language != ir::Language::GTScript ? "" : fmt::format(" on {}x{}x{}", i, j, k);
      line.update("down to " + counted(fuzz::count_statements(best.program), "statement") + domain);
    };
    return options;
  }

  Outcome reduce(const fuzz::Failure& failure, const std::optional<fuzz::Finding>& earlier,
                 const std::vector<fuzz::Finding>& known, const fs::path& out) const {
    const fuzz::Finding original = fuzz::unshrunk_finding(failure, earlier);
    report::ProgressLine line;
    try {
      auto [finding, known_as, tests] =
          fuzz::inquire(failure, original, known, shrink_options(original.program.has_value(), line));
      if (known_as) return known_outcome(finding, *known_as);
      Outcome outcome{verify::Status::Fault, finding.found().verdict};
      try {
        fuzz::save_finding(out, finding);
      } catch (const InputError&) {
        outcome.errors = report::outcome_of_exception().errors;  // The text still shows the result.
      }
      outcome.text = fuzz::render(finding);
      outcome.json = fuzz::to_json(finding);
      outcome.json["tests"] = tests;
      return outcome;
    } catch (const backend::Unavailable& error) {
      return {verify::Status::Fault, original.found().verdict, fuzz::render(original), fuzz::to_json(original),
              fmt::format("error: it could not be reduced: {}\n", error.what())};
    }
  }

  std::string path_, backend_, out_;
  std::vector<std::string> known_;
  std::optional<Seconds> time_;
  SubjectOptions subject_;
  JudgingOptions judging_;
};

}  // namespace

CommandEntry reduce_command() {
  return {
      "reduce", "Shrink a stencil or routine on which a backend fails to a short bug report",
      "It exits with 1 when it has reduced a failure, and with 0 if the backend is right or the failure is known.\n\n"
      "Example:\n  plumbline reduce model.py --stencil advect --inputs step42.npz --backend cpu --out bug",
      std::make_unique<Reduce>()};
}

}  // namespace plumbline::cli
