#include <fmt/format.h>
#include <sys/wait.h>

#include "cli/command.h"
#include "report/output_files.h"
#include "support/files.h"
#include "support/process.h"
#include "support/python.h"
#include "support/text.h"
#include "verify/recording/recording.h"

namespace plumbline::cli {
namespace {

class Record final : public Command {
 public:
  void declare(CLI::App& app) override {
    add(app, "--out,-o", out_, "DIR", "A new folder for the recording")->required();
    add(app, "--only", only_, "PATTERN", "Only stencils of this name, in which * stands for anything; may be repeated");
    add(app, "--calls", calls_, "FIRST:LAST", "Only these calls, counted from 1 over all that each process makes");
    add(app, "COMMAND", words_, "", "After `--`: what runs the Python program")->required();
  }

  Outcome run() override {
    const auto [first, last] = range_of_calls();
    if (find_program(words_.front()).empty())
      throw usage_error(fmt::format("there is no program `{}`", words_.front()), "write it as in `-- python model.py`");
    verify::start_recording(out_);
    const int status = run_recorded(Json::object(
        {{"folder", std::filesystem::absolute(out_).string()}, {"only", only_}, {"first", first}, {"last", last}}));
    if (!WIFSIGNALED(status)) verify::end_recording(out_);
    return outcome_of(verify::Recording(out_), status);
  }

 private:
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> range_of_calls() const {
    const std::size_t colon = calls_.find(':');
    const std::string first = calls_.substr(0, colon), last = calls_.substr(colon + 1);
    const std::pair range{first.empty() ? 1 : read_index("--calls", first),
                          last.empty() ? INT64_MAX : read_index("--calls", last)};
    if (range.first < 1 || range.first > range.second)
      throw usage_error("`--calls` names no call", "write it as in `3:10`");
    return range;
  }

  /// Each Python that the command starts imports `sitecustomize` from that folder.
  [[nodiscard]] int run_recorded(const Json& settings) const try {
    const char* const own = std::getenv("PYTHONPATH");
    const std::string path = (python_package() / "startup").string() + (own && *own != 0 ? std::string(":") + own : "");
    return run_in_foreground({words_, {{"PLUMBLINE_RECORD", dump(settings)}, {"PYTHONPATH", path}}},
                             report::is_standard_output_reserved() ? stderr : stdout);
  } catch (const std::system_error& error) {
    throw usage_error(fmt::format("cannot run `{}`: {}", words_.front(), error.code().message()));
  }

  [[nodiscard]] Outcome outcome_of(const verify::Recording& recording, int status) const {
    Outcome outcome{
        {}, "written", fmt::format("{}: {} recorded\n", out_, counted(std::ssize(recording.calls), "call"))};
    for (const verify::RecordedCall& call : recording.calls) {
      if (!call.obstacle.empty())
        outcome.text += fmt::format("  call {}, {}, cannot be judged: {}\n", call.number, call.name, call.obstacle);
    }
    if (recording.calls.empty()) outcome.text += "  no chosen stencil or operator of GT4Py was called from Python\n";
    if (status != 0) outcome.text += fmt::format("  the command failed: {}\n", describe_end(status));
    if (status != 0 || recording.calls.empty())
      outcome.status = verify::Status::NoVerdict, outcome.verdict = "incomplete";
    outcome.json = {{"output", out_},
                    {"calls", recording.calls.size()},
                    {"status", WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status)}};
    return outcome;
  }

  std::string out_, calls_;
  std::vector<std::string> only_, words_;
};

}  // namespace

CommandEntry record_command() {
  return {"record", "Run a Python program, and save its stencil and operator calls",
          "`verify`, `compare` and `explain` take the folder.\n\n"
          "Examples:\n  plumbline record --out run -- python model.py\n"
          "  plumbline record --out run --only 'fx_*' --calls 100:200 -- pytest tests/",
          std::make_unique<Record>()};
}

}  // namespace plumbline::cli
