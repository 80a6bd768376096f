#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "ir/program.h"

namespace plumbline::front {

struct ParseOptions {
  std::string stencil;  ///< Which one to read. It may be empty if the file holds exactly one.
  /// Values for externals and module constants, each a Python expression: `3`, `True`, `np.float32(0.5)`, `I[0] + 2`.
  std::map<std::string, std::string> definitions;
  /// Where imports are looked for, before the folder that holds the file or its outermost package.
  std::vector<std::filesystem::path> roots;
  std::set<std::string> optional;  ///< Those of `definitions` that may be meant for other stencils.
  std::map<std::string, std::string>
      externals;  ///< For those to which neither `definitions` nor the file gives a value.

  // For Fortran, `stencil` is the routine, `definitions` are macros, and `roots` hold modules and included files.
  std::set<std::string> absent;  ///< Optional arguments and allocatable arrays that the call lacks.
  int default_real = 4;
};

struct Parsed {
  ir::Program program;                ///< Well typed and legal.
  std::vector<Diagnostic> warnings;   ///< Legal, but unlikely to be what was meant.
  std::vector<Diagnostic> additions;  ///< The first use of each of Plumbline's additions, which GT4Py would refuse.
};

/// By its extension.
[[nodiscard]] bool is_fortran(const std::filesystem::path& path);

/// Reads a file as users save it. Throws `InputError`.
[[nodiscard]] std::shared_ptr<const Source> read_source(const std::filesystem::path& path);

/// The names of the stencils, programs or routines in `source`, in order. Throws `InputError`.
[[nodiscard]] std::vector<std::string> find_stencils(const std::shared_ptr<const Source>& source,
                                                     const ParseOptions& options = {});

/// That of the stencil which `parse` would read. Throws `InputError`.
[[nodiscard]] ir::Language language_of(const std::shared_ptr<const Source>& source, const std::string& stencil);

/// Throws `IllegalProgram` if the stencil breaks a rule of the language, and a plain `InputError` for anything else:
/// no such stencil, an external without a value, a limit passed, a construct that Plumbline does not read.
[[nodiscard]] Parsed parse(const std::shared_ptr<const Source>& source, const ParseOptions& options = {});

/// Called before a process is forked to work as job number `job`, so that it need not start a reader of Fortran's
/// syntax of its own. No two of one number run at once.
void prepare_job(std::int64_t job);
/// Called when that process was killed at its work.
void abandon_job(std::int64_t job);

/// Parses text that is in no file.
[[nodiscard]] inline Parsed parse_text(std::string text, const ParseOptions& options = {}) {
  return parse(std::make_shared<const Source>(Source{"stencil.py", std::move(text)}), options);
}

}  // namespace plumbline::front
