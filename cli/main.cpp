// Parses the command line, runs one command and prints its outcome.
#include <csignal>
#include <cstdio>

#include "cli/command.h"
#include "report/output_files.h"
#include "support/process.h"

namespace plumbline::cli {
namespace {

constexpr const char* kSummary = "Plumbline says whether the result of a stencil is right.";
constexpr const char* kFooter =
    "Exit status: 0 all agree; 1 a backend is at fault; 2 bad input, or a program that is illegal or has no meaning;\n"
    "3 no verdict. Over several results, 1 comes before 2, and 2 before 3.";

Outcome parse_and_run(int argc, char** argv) {
  CLI::App app(kSummary, "plumbline");
  app.footer(kFooter)->require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_version_flag("--version", "plumbline " PLUMBLINE_VERSION, "Print the version and exit");
  app.add_flag("--json")->group("");
  const std::vector<CommandEntry> commands = declare_commands(app);
  std::vector<std::string> names;
  for (const CommandEntry& entry : commands) names.push_back(entry.name);
  const std::string list = "the commands are " + CLI::detail::join(names, ", ") + "; see `plumbline --help`";

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    return {{}, "ok", version.what() + std::string("\n"), Json::object({{"version", PLUMBLINE_VERSION}})};
  } catch (const CLI::CallForHelp&) {
    return {{}, "ok", app.help(), Json::object({{"help", app.help()}})};
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    if (!chosen.empty()) throw usage_error(error.what(), "see `plumbline " + chosen[0]->get_name() + " --help`");
    throw usage_error(app.remaining().empty() ? error.what() : "there is no command `" + app.remaining()[0] + "`",
                      list);
  }
  for (const CommandEntry& entry : commands) {
    if (app.got_subcommand(entry.name)) return entry.command->run();
  }
  throw usage_error("no command was given", list);
}

/// Read before the parser runs, so that its errors come as JSON too.
bool wants_json(int argc, char** argv) {
  char** const end = std::find(argv + 1, argv + argc, std::string_view("--"));
  return std::any_of(argv + 1, end, [](std::string_view word) { return word == "--json" || word == "--json=true"; });
}

bool print(const std::string& text, std::FILE* stream) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

}  // namespace
}  // namespace plumbline::cli

int main(int argc, char** argv) {
  using namespace plumbline;
  prepare_for_processes();
  std::signal(SIGXFSZ, [](int) {});  // A write past `ulimit -f` then fails as any other does.
  const bool as_json = cli::wants_json(argc, argv);
  if (as_json) report::reserve_standard_output();
  cli::Outcome outcome;
  try {
    outcome = cli::parse_and_run(argc, argv);
  } catch (const std::exception&) {
    outcome = report::outcome_of_exception();
  }
  cli::print(outcome.errors, stderr);
  if (as_json) outcome.json["printed"] = outcome.text;
  if (!cli::print(as_json ? dump(to_json(outcome), 2) + "\n" : outcome.text,
                  report::is_standard_output_taken() ? stderr : stdout)) {
    std::perror("error: cannot write to standard output");
    outcome.status = verify::worse(outcome.status, verify::Status::BadInput);
  }
  return static_cast<int>(outcome.status);
}
