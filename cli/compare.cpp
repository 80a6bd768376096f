#include "cli/judging.h"
#include "cli/outcome.h"
#include "cli/subject.h"
#include "cli/vacuous.h"

namespace plumbline::cli {
namespace {

class Compare final : public Command {
 public:
  Options options() override {
    return joined({{path_option(path_),
                    {"--actual", &actual_, "FILE", "An .npz file with each written parameter, whole", {}, true}},
                   subject_.options(),
                   judging_.criteria_options()});
  }

  Outcome run() override {
    const Subject subject = subject_.load(path_);
    const ir::Program& program = subject.parsed.program;
    require_output(program);
    ir::Npz actual = ir::read_npz(actual_, parameter_names(program));
    verify::Judge judge = explaining_inputs(
        subject, [&] { return verify::Judge(program, subject.call, judging_.verify_options().limits); });
    const verify::Criteria criteria = judging_.criteria();
    const verify::Result result = unless_vacuous(subject, judge_file(judge, program, std::move(actual), criteria));
    const Outcome judged = outcome_of(actual_, program, result, criteria.model);

    Outcome outcome;
    introduce(subject, outcome);
    warn_of_idle_outputs(subject, judge.ieee(), outcome);
    absorb(outcome, judged);
    add_keys(outcome.json.set("actual", actual_), judged.json);
    if (subject.seed && outcome.status == verify::Status::Fault) {
      outcome.text += "  note: the inputs were random; if the arrays were computed from others, give `--inputs`\n";
    }
    return outcome;
  }

 private:
  std::string path_, actual_;
  SubjectOptions subject_;
  JudgingOptions judging_;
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
