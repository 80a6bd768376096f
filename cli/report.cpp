#include "cli/campaign_reports.h"
#include "cli/command.h"

namespace plumbline::cli {
namespace {

class Report final : public Command {
 public:
  void declare(CLI::App& app) override {
    add(app, "DIR", paths_, "", "The folder of a campaign, or of some of its shards")->required();
    reports_.declare(app);
  }

  Outcome run() override {
    reports_.check();
    const std::vector<fuzz::Folder> folders(paths_.begin(), paths_.end());
    return reports_.report(fuzz::summarise(folders, fuzz::load_findings(reports_.known)));
  }

 private:
  std::vector<std::string> paths_;
  ReportOptions reports_;
};

}  // namespace

CommandEntry report_command() {
  return {"report", "Merge campaigns and their shards into one report",
          "It names the shards that are missing, died or are still running. With one of those, and no new finding,\n"
          "it exits with 3.\n\nExample:\n  plumbline report night --html night.html --known fuzz/known",
          std::make_unique<Report>()};
}

}  // namespace plumbline::cli
