#include "cli/command.h"

namespace plumbline::cli {

CommandEntry check_command();
CommandEntry run_command();
CommandEntry verify_command();
CommandEntry compare_command();
CommandEntry explain_command();
CommandEntry record_command();
CommandEntry fuzz_command();
CommandEntry reduce_command();
CommandEntry replay_command();
CommandEntry report_command();
CommandEntry emit_command();
CommandEntry bench_command();
CommandEntry backends_command();
CommandEntry completion_command();

std::vector<CommandEntry> declare_commands(CLI::App& program) {
  std::vector<CommandEntry> commands;
  commands.push_back(check_command());
  commands.push_back(run_command());
  commands.push_back(verify_command());
  commands.push_back(compare_command());
  commands.push_back(explain_command());
  commands.push_back(record_command());
  commands.push_back(fuzz_command());
  commands.push_back(reduce_command());
  commands.push_back(replay_command());
  commands.push_back(report_command());
  commands.push_back(emit_command());
  commands.push_back(bench_command());
  commands.push_back(backends_command());
  commands.push_back(completion_command());
  for (const CommandEntry& entry : commands) {
    CLI::App* command = program.add_subcommand(entry.name, entry.summary)->group("Commands")->footer(entry.details);
    entry.command->declare(*command);
    command->add_flag("--json")->description("Print one JSON object on standard output");
  }
  return commands;
}

}  // namespace plumbline::cli
