#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.h"
#include "cli/judging.h"
#include "cli/scale.h"
#include "cli/subject_options.h"
#include "report/output_files.h"
#include "report/result.h"
#include "report/subject.h"

namespace plumbline::cli {
namespace {

class Run final : public Command {
 public:
  void declare(CLI::App& app) override {
    add_path(app, path_);
    add(app, "--output,-o", output_, "FILE", "The .npz or .nc file for each written parameter, whole")->required();
    add(app, "--arithmetic", arithmetic_, "NAME", "The oracle's arithmetic; exact by default")
        ->check(CLI::IsMember({"exact", "ieee"}));
    add_backend(app, backend_, "Run this backend in place of the oracle");
    add(app, "--save-inputs", saved_inputs_, "FILE", "Also write the inputs, as an .npz or .nc file");
    subject_.declare(app);
    judging_.declare_policy(app);
    judging_.declare_loop_steps(app);
    judging_.declare_backend(app);
    scale_.declare_jobs(app);
  }

  Outcome run() override {
    check_options();
    judging_.choose_python();
    const std::optional<backend::Target> target =
        backend_.empty() ? std::nullopt : std::optional(judging_.target(backend_));
    const verify::Subject subject = subject_.loader().load(path_);
    const ir::Program& program = subject.parsed.program;
    verify::require_output(program);
    const std::string engine = target ? target->spec : arithmetic_.empty() ? "exact" : arithmetic_;
    Outcome outcome;
    report::introduce(subject, outcome);
    outcome.json[target ? "backend" : "arithmetic"] = engine;

    // Only `ieee` can tell that a run has no meaning, and the others must not be given such a one.
    Arrays outputs = explaining_inputs(subject, [&] { return interp::run_ieee(program, subject.call, limits()); });
    if (target) run_backend(*target, subject, outputs, outcome);
    if (!target && engine == "exact") run_exact(subject, outputs, outcome);
    if (outcome.status != verify::Status::Agreed) return outcome;

    if (!saved_inputs_.empty())
      data::write_data(saved_inputs_, ir::parameters_of(program),
                       front::make_case("", program, subject.call).inputs.arrays, subject.settings.layout);
    data::write_data(output_, ir::parameters_of(program), outputs, subject.settings.layout);
    std::vector<std::string> names;
    for (const auto& output : outputs) names.push_back(output.first);
    outcome.verdict = "written";
    outcome.text += fmt::format("  {}: wrote {} to {}\n", engine, fmt::join(names, ", "), output_);
    outcome.json["output"] = output_;
    outcome.json["arrays"] = names;
    return outcome;
  }

 private:
  [[nodiscard]] interp::Limits limits() const { return scale_.applied_to(judging_.verify_options()).limits; }

  void check_options() const {
    if (!backend_.empty() && !arithmetic_.empty()) {
      throw usage_error("`--arithmetic` chooses the oracle's, so it does not go with `--backend`");
    }
    report::check_outputs(
        {{"--output", output_, report::FileKind::Arrays}, {"--save-inputs", saved_inputs_, report::FileKind::Arrays}},
        {subject_.inputs, subject_.config, path_});
  }

  void run_exact(const verify::Subject& subject, Arrays& outputs, Outcome& outcome) const {
    interp::ExactRun exact = interp::run_exact(subject.parsed.program, subject.call, limits());
    outputs = std::move(exact.outputs);
    if (!exact.unresolved) return;
    absorb(outcome, {verify::Status::NoVerdict, "unresolved", "  exact: unresolved; nothing was written\n",
                     Json::object(), render(*exact.unresolved, "error") + "\n"});
    outcome.json["error"] = report::to_json(*exact.unresolved);
  }

  void run_backend(const backend::Target& target, const verify::Subject& subject, Arrays& outputs,
                   Outcome& outcome) const {
    const ir::Program& program = subject.parsed.program;
    backend::Execution execution =
        std::move(backend::execute(target, program, {&subject.call, 1}, judging_.timeout)[0]);
    if (!execution.failure && execution.trespasses.empty()) {
      for (auto& [name, array] : outputs) array = std::move(execution.arrays.at(name));
      return;
    }
    const verify::Result result =
        execution.failure
            ? verify::Result{verify::verdict_of(*execution.failure), execution.failure->message}
            : verify::Result{verify::Verdict::Wrong, fmt::format("{}", fmt::join(execution.trespasses, "\n"))};
    absorb(outcome, report::outcome_of(target, result));
    outcome.json["message"] = result.message;
  }

  std::string path_, output_, arithmetic_, backend_, saved_inputs_;
  SubjectOptions subject_;
  JudgingOptions judging_;
  ScaleOptions scale_;
};

}  // namespace

CommandEntry run_command() {
  return {"run", "Run a stencil on the oracle or on one backend, and save what it writes",
          "Examples:\n  plumbline run diffusion.py --inputs in.npz --origin 2,2,0 --output exact.npz\n"
          "  plumbline run diffusion.py --backend cpu,fuse=off --save-inputs in.npz --output out.npz",
          std::make_unique<Run>()};
}

}  // namespace plumbline::cli
