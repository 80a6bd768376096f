#include "report/backends.h"
#include "cli/command.h"
#include "cli/judging.h"
#include "verify/registry.h"

namespace plumbline::cli {
namespace {

class Backends final : public Command {
 public:
  void declare(CLI::App& app) override {
    add(app, "NAME", names_, "", "A backend to describe [default: each of ours]");
    judging_.declare_python(app);
  }

  Outcome run() override {
    std::vector<backend::BackendRef> backends =
        names_.empty() ? verify::our_backends() : std::vector<backend::BackendRef>();
    for (const std::string& name : judging_.on_pythons(names_)) backends.push_back(verify::parse_target(name).backend);
    Outcome outcome{{}, "ok"};
    Json listed = Json::array();
    for (const backend::BackendRef& backend : backends) {
      if (!listed.empty()) outcome.text += '\n';
      listed.push_back(report::describe(*backend, outcome.text));
    }
    outcome.json["backends"] = std::move(listed);
    if (names_.empty()) outcome.json["families"] = report::describe_families(outcome.text);
    return outcome;
  }

 private:
  std::vector<std::string> names_;
  JudgingOptions judging_;
};

}  // namespace

CommandEntry backends_command() {
  return {"backends", "List the backends, whether each can run here, and their options",
          "Options follow a backend's name, as in `--backend cpu,scan=outer,fuse=off`. The first value is the default.",
          std::make_unique<Backends>()};
}

}  // namespace plumbline::cli
