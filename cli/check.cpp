#include "cli/command.h"
#include "cli/subject_options.h"
#include "report/signature.h"
#include "report/stencil_reports.h"
#include "report/subject.h"

namespace plumbline::cli {
namespace {

class Check final : public Command {
 public:
  void declare(CLI::App& app) override {
    add_path(app, paths_);
    subject_.declare_program(app);
    add_junit(app, reports_.junit.path);
  }

  Outcome run() override {
    loader_ = subject_.loader();
    const std::vector<verify::Located> located = loader_.locate_all(paths_);
    reports_.check(loader_.sources_of(located));
    Outcome whole = report::for_each_stencil(located, std::bind_front(&Check::check, this),
                                             std::bind_front(&report::StencilReports::add, &reports_));
    reports_.write(whole);
    return whole;
  }

 private:
  void check(const verify::Located& located, Outcome& outcome) const {
    verify::Subject subject = loader_.open(located.path, located.stencil);
    parse(subject);
    const std::string& name = subject.parsed.program.name;
    outcome.json["stencil"] = name;
    add_warnings(outcome, subject.parsed.warnings);
    if (front::is_case(located.path)) loader_.bind(subject);
    report::describe_legal(located.path + ": " + (located.stencil.empty() ? name : located.stencil), subject.parsed,
                           outcome);
  }

  std::vector<std::string> paths_;
  SubjectOptions subject_;
  verify::Loader loader_;
  report::StencilReports reports_{"check"};
};

}  // namespace

CommandEntry check_command() {
  return {"check", "Parse stencils, check that they are legal, and list each parameter's access and halo",
          "A halo I(2, 1) is 2 elements before the domain and 1 after it.\n\n"
          "Example:\n  plumbline check stencils/ -D N_MODES=8",
          std::make_unique<Check>()};
}

}  // namespace plumbline::cli
