#include <fmt/format.h>

#include <algorithm>

#include "cli/judging.h"
#include "cli/outcome.h"
#include "cli/subject.h"
#include "cli/values.h"
#include "ir/print.h"

namespace plumbline::cli {
namespace {

class Emit final : public Command {
 public:
  Options options() override {
    return joined({{path_option(path_),
                    {"--backend,-b", &backend_, "NAME[,OPTION=VALUE]...", "Print this backend's generated code"},
                    {"--after", &stage_, "PASS", "Print the IR after this pass, of cpu unless a backend is given"}},
                   subject_.program_options(),
                   {judging_.policy_option(), judging_.python_option()}});
  }

  Outcome run() override {
    judging_.choose_python();
    Subject subject = subject_.open(path_);
    parse(subject);
    const ir::Program& program = subject.parsed.program;
    Outcome outcome{{}, "emitted", "", ir::Json::Object{{"path", path_}, {"stencil", program.name}}};
    add_warnings(outcome, subject.parsed.warnings);
    if (backend_.empty() && stage_.empty()) {
      outcome.text = ir::print(program);
    } else {
      emit_stage(program, judging_.target(backend_.empty() ? "cpu" : backend_), outcome);
    }
    outcome.json.set("text", outcome.text);
    return outcome;
  }

 private:
  void emit_stage(const ir::Program& program, const verify::Target& target, Outcome& outcome) const {
    const std::vector<std::string> stages = target.backend->stages();
    if (stages.empty()) throw usage_error(fmt::format("`{}` does not show its code", target.spec));
    const std::string stage = stage_.empty() ? stages.back() : stage_;
    if (std::count(stages.begin(), stages.end(), stage) == 0) {
      throw usage_error(fmt::format("`{}` has no pass `{}`", target.backend->name(), stage),
                        fmt::format("choose one of: {}", fmt::join(stages, ", ")));
    }
    outcome.json.set("backend", target.spec).set("after", stage);
    const auto work = [&](const verify::Reply& reply) {
      reply(target.backend->emit(program, target.settings, has_unit_stride(target.layout), stage));
    };
    const verify::WorkerRun run = verify::run_in_worker(work, judging_.timeout);
    if (!run.failure) {
      outcome.text = run.replies.at(0);
      return;
    }
    const Outcome failed = outcome_of(target.spec, program, {run.failure->verdict, run.failure->message}, target.model);
    absorb(outcome, {failed.status, failed.verdict, "", {}, failed.text});
    outcome.json.set("message", run.failure->message);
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
