// What a command implements.
#pragma once

#include <memory>

#include "cli/options.h"
#include "report/outcome.h"

namespace plumbline::cli {

using report::Outcome;

class Command {
 public:
  virtual ~Command() = default;

  /// Adds its options, which point into this object. Every command also gets `--json` and `--help`.
  virtual void declare(CLI::App& app) = 0;

  /// May throw `InputError`, which `main` reports with exit status 2.
  [[nodiscard]] virtual Outcome run() = 0;
};

struct CommandEntry {
  std::string name;
  std::string summary;  ///< One line.
  std::string details;  ///< Ends the command's `--help`: examples, and what the options cannot say.
  std::unique_ptr<Command> command;
};

/// Adds every command to `program`, in the order of `--help`. Its options point into the result.
[[nodiscard]] std::vector<CommandEntry> declare_commands(CLI::App& program);

}  // namespace plumbline::cli
