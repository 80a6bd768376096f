// The one way to start and supervise another process: a fork that does some work, or a command.
#pragma once

#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/time.h"

namespace plumbline {

/// Undoes what a program can inherit that gets in the way of starting others: closed standard streams, an ignored
/// SIGCHLD and a low soft limit on open files. For the top of `main`.
void prepare_for_processes();

/// A fork of this process. It is killed when the object goes, or when this process ends, however that ends. A later
/// fork of this process may use its copy of the object, but owns nothing.
class Process {
 public:
  enum class Group : std::uint8_t {
    Own,     ///< The commands that it starts are killed with it.
    Shared,  ///< It is suspended with this process, as by Ctrl-Z.
  };

  /// Throws `std::system_error`. The fork exits when `work` returns.
  explicit Process(const std::function<void()>& work, Group group = Group::Own);
  Process(const Process&) = delete;
  ~Process();

  /// In the fork: sends any bytes, which arrive whole. Elsewhere it does nothing.
  static void tell_parent(std::string_view message);

  /// Whether this process started it.
  [[nodiscard]] bool is_owned() const;

  /// To its standard input. What does not fit into the pipe is lost.
  void write(std::string_view text) const;

  /// Waits until one of them has sent or printed something or has ended, a signal comes, or it is `until`. Then gathers
  /// what has arrived.
  static void wait_for_any(std::span<Process* const> processes, Clock::time_point until);
  void wait(Clock::time_point until);

  /// When it last sent a message, or a part of one. At first, when it started.
  [[nodiscard]] Clock::time_point last_heard() const;

  [[nodiscard]] std::optional<std::string> take_message();
  /// What has been gathered of its standard output.
  [[nodiscard]] std::string take_output();
  /// Counts `text` among its last words.
  void note(std::string_view text);
  /// The end of its standard error and of the output that was not taken, which are then forgotten.
  [[nodiscard]] std::string take_last_words();

  /// Once it has, all that it sent and printed has been gathered.
  [[nodiscard]] bool has_ended();
  /// Sends it SIGTERM.
  void ask_to_end() const;
  /// Kills it, and gives its wait status.
  int stop();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

struct Command {
  std::vector<std::string> words;                ///< A program without a slash is looked for on `PATH`.
  std::map<std::string, std::string> variables;  ///< Added to its environment.
};

/// For the work of a `Process`: runs `command` on the fork's streams, in a group of its own, until it ends or the fork
/// is asked to end or loses its parent. Gives its wait status, once nothing of its group is left.
[[nodiscard]] int keep_running(const Command& command);

struct Finished {
  int status = 0;  ///< As from `wait`.
  std::string output;
};

enum class Errors : std::uint8_t { Shown, InOutput };

/// Runs `command` to its end, in this process's group and without input. Throws `std::system_error`.
[[nodiscard]] Finished run_to_end(const Command& command, Errors errors);

/// Runs `command` on this process's own input and errors, with its output going to `output`. Gives its wait status.
/// Throws `std::system_error`.
[[nodiscard]] int run_in_foreground(const Command& command, std::FILE* output);

/// Empty if there is no such program.
[[nodiscard]] std::string find_program(const std::string& name);

/// How a process with that wait status ended, as in "it exited early, with status 1".
[[nodiscard]] std::string describe_end(int status);

}  // namespace plumbline
