#include <fmt/format.h>

#include "cli/command.h"
#include "cli/judging.h"
#include "fuzz/finding.h"
#include "report/subject.h"

namespace plumbline::cli {
namespace {

using verify::Status;

class Replay final : public Command {
 public:
  void declare(CLI::App& app) override {
    add(app, "PATH", paths_, "", "A finding, or a folder with findings below it")->required();
    add_backend(app, backend_, "The backend to run [default: each finding's own]");
    judging_.declare_backend(app);
  }

  Outcome run() override {
    judging_.choose_python();
    if (!backend_.empty()) (void)judging_.target(backend_);
    Outcome whole;
    Json findings = Json::array();
    std::map<std::string, int> counts;
    for (const std::string& path : paths_) {
      for (const std::filesystem::path& folder : fuzz::cases_below(path)) {
        Outcome outcome = replay(folder);
        const char* state = outcome.status == Status::Agreed  ? "fixed"
                            : outcome.status == Status::Fault ? "still-fails"
                                                              : "no-verdict";
        ++counts[state];
        outcome.text.insert(0, fmt::format("{}: {}\n", folder.string(), state));
        absorb(whole, outcome);
        outcome.json.update({{"path", folder.string()}, {"state", state}});
        findings.push_back(to_json(outcome));
      }
    }
    if (findings.empty()) absorb(whole, {Status::NoVerdict, "undecided", "there is no finding to replay\n"});
    whole.text += fmt::format("{} fixed, {} still failing, {} without a verdict\n", counts["fixed"],
                              counts["still-fails"], counts["no-verdict"]);
    whole.json = Json::object({{"fixed", counts["fixed"]},
                               {"still_failing", counts["still-fails"]},
                               {"no_verdict", counts["no-verdict"]},
                               {"findings", findings}});
    return whole;
  }

 private:
  Outcome replay(const std::filesystem::path& folder) const {
    try {
      const fuzz::Finding finding = fuzz::load_finding(folder);
      const fuzz::Setup setup = fuzz::setup_of(finding, backend_, judging_.timeout);
      const fuzz::Specimen specimen = fuzz::specimen_of(finding.saved);
      const backend::Target target = setup.target();
      Outcome outcome = report::outcome_of(target.spec, fuzz::observe(specimen, setup).result, target.model);
      outcome.json["backend"] = target.spec;
      outcome.json["was"] = finding.found().verdict;
      return outcome;
    } catch (const InputError&) {
      return report::outcome_of_exception();
    }
  }

  std::vector<std::string> paths_;
  std::string backend_;
  JudgingOptions judging_;
};

}  // namespace

CommandEntry replay_command() {
  return {"replay", "Run findings again, and say which are fixed",
          "Each runs with the backend, options and policy that it was found with. A command that a finding\nnames, as "
          "in `exec:`, runs only if you give it with --backend.\n\nExample:\n  plumbline replay night",
          std::make_unique<Replay>()};
}

}  // namespace plumbline::cli
