#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace plumbline {

/// A file's name and its text, as UTF-8 with `\n` line ends.
struct Source {
  std::string path;
  std::string text;
};

/// A stretch of one line. Lines and columns count from 1, columns and lengths in bytes; line 0 means the whole file.
struct SourcePos {
  std::shared_ptr<const Source> source;  ///< Null where there is no file to point at.
  int line = 0;
  int column = 0;
  int length = 0;
};

struct Note {
  SourcePos pos;
  std::string message;
};

/// Something to tell the user: where, what is wrong, and the way out.
struct Diagnostic {
  SourcePos pos;
  std::string message;
  std::string help;
  std::string rule;  ///< A stable kebab-case name for the rule broken, as listed in the manual.
  std::vector<Note> notes;
};

/// `file:line:column: severity: message [rule]`, the source line with a caret, the notes and the help.
[[nodiscard]] std::string render(const Diagnostic& diagnostic, std::string_view severity);

/// The user's fault: bad input, or a program that is illegal or has no meaning. `what()` is the rendered diagnostic.
/// Faults of Plumbline's own are `std::logic_error`.
class InputError : public std::runtime_error {
 public:
  explicit InputError(Diagnostic diagnostic)
      : std::runtime_error(render(diagnostic, "error")), diagnostic_(std::move(diagnostic)) {}

  [[nodiscard]] const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

/// An error in the command line itself.
[[nodiscard]] inline InputError usage_error(std::string message, std::string help = "") {
  return InputError({{}, std::move(message), std::move(help), "usage"});
}

/// The program breaks a rule of the language, whatever it is called with.
struct IllegalProgram : InputError {
  using InputError::InputError;
};

/// The program is legal, but this run of it has no meaning.
struct NoMeaning : InputError {
  using InputError::InputError;
};

}  // namespace plumbline
