#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/command.h"
#include "cli/judging.h"
#include "cli/subject_options.h"
#include "ir/print.h"
#include "ir/routine.h"
#include "ir/script.h"
#include "report/subject.h"

namespace plumbline::cli {
namespace {

class Emit final : public Command {
 public:
  void declare(CLI::App& app) override {
    add_path(app, path_);
    add_backend(app, backend_, "Print this backend's generated code");
    add(app, "--after", stage_, "PASS", "Print the IR after this pass, of cpu unless a backend is given");
    subject_.declare_program(app);
    judging_.declare_policy(app);
    judging_.declare_python(app);
  }

  Outcome run() override {
    judging_.choose_python();
    const verify::Loader loader = subject_.loader();
    verify::Subject subject = loader.open(path_);
    parse(subject);
    // How a routine is called depends on its inputs: which are absent, and where the arrays start.
    if (stage_ == "script" && subject.parsed.program.routine) loader.bind(subject);
    const ir::Program& program = subject.parsed.program;
    Outcome outcome{{}, "emitted", "", Json::object({{"path", path_}, {"stencil", program.name}})};
    add_warnings(outcome, subject.parsed.warnings);
    if (backend_.empty() && stage_.empty()) {
      outcome.text = program.routine  ? program.routine->text
                     : program.script ? program.script->text
                                      : ir::print(program);
    } else {
      emit_stage(program, judging_.target(backend_.empty() ? "cpu" : backend_), outcome);
    }
    outcome.json["text"] = outcome.text;
    return outcome;
  }

 private:
  void emit_stage(const ir::Program& program, const backend::Target& target, Outcome& outcome) const {
    const std::vector<std::string> stages = target.backend->stages();
    if (stages.empty()) throw usage_error(fmt::format("`{}` does not show its code", target.spec));
    const std::string stage = stage_.empty() ? stages.back() : stage_;
    if (std::count(stages.begin(), stages.end(), stage) == 0) {
      throw usage_error(fmt::format("`{}` has no pass `{}`", target.backend->name(), stage),
                        fmt::format("choose one of: {}", fmt::join(stages, ", ")));
    }
    outcome.json["backend"] = target.spec;
    outcome.json["after"] = stage;
    const std::optional<backend::Failure> refusal = failure_to_take(*target.backend, program.language);
    const auto emitted = refusal ? *refusal : target.backend->emit(target, program, stage, judging_.timeout);
    const auto* failure = std::get_if<backend::Failure>(&emitted);
    if (!failure) {
      outcome.text = std::get<std::string>(emitted);
      return;
    }
    const Outcome failed = report::outcome_of(target, {verify::verdict_of(*failure), failure->message});
    absorb(outcome, {.status = failed.status, .verdict = failed.verdict, .errors = failed.text});
    outcome.json["message"] = failure->message;
  }

  std::string path_, backend_, stage_;
  SubjectOptions subject_;
  JudgingOptions judging_;
};

}  // namespace

CommandEntry emit_command() {
  return {
      "emit", "Print the checked program, the IR after a pass, or generated code",
      "Without options it prints GTScript, with functions inlined and constants replaced. `plumbline backends` lists\n"
      "the passes.\n\nExamples:\n  plumbline emit diffusion.py --after fuse\n"
      "  plumbline emit diffusion.py --backend cpu,vectorise=off",
      std::make_unique<Emit>()};
}

}  // namespace plumbline::cli
