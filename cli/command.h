// What a command implements. Only main.cpp sees the option parser, so that a command compiles in a moment.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "ir/json.h"
#include "verify/status.h"

namespace plumbline::cli {

using Seconds = std::chrono::duration<double>;

/// An option, or a positional argument if its name has no dash. The target's value beforehand is the default.
struct Option {
  std::string names;  ///< `--output,-o`, or `PATH`.
  /// A `bool` is a flag. A vector repeats, or as a positional takes all that remain. Numbers may not be negative.
  /// `Seconds` reads `90`, `90s`, `5m` or `2h`, and must be positive.
  std::variant<bool*, std::string*, std::vector<std::string>*, std::int64_t*, std::uint64_t*, double*, Seconds*> target;
  std::string value_name;  ///< For `--help`: `FILE`, `N`.
  std::string help;
  std::vector<std::string> choices;  ///< For a string: all that it may be.
  bool required = false;
};
using Options = std::vector<Option>;

/// How a command ended. `main` prints either the text or the JSON, so a command leaves standard output alone.
/// Progress and warnings go to standard error.
struct Outcome {
  verify::Status status = verify::Status::Agreed;
  std::string verdict;  ///< Becomes the first key of the JSON object.
  std::string text;
  ir::Json json;       ///< An object with the further keys.
  std::string errors;  ///< Goes to standard error, with or without `--json`.
};

class Command {
 public:
  virtual ~Command() = default;

  /// The options, which point into this object. `--json` and `--help` are added to every command.
  [[nodiscard]] virtual Options options() = 0;

  /// May throw `ir::InputError`, which `main` reports with exit status 2.
  [[nodiscard]] virtual Outcome run() = 0;
};

struct CommandEntry {
  std::string name;
  std::string summary;  ///< One line.
  std::string details;  ///< Ends the command's `--help`: examples, and what the options cannot say.
  std::unique_ptr<Command> command;
};

/// Every command, in the order of `--help`.
[[nodiscard]] std::vector<CommandEntry> all_commands();

}  // namespace plumbline::cli
