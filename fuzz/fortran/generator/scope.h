// A module, and each of its procedures, while it is written.
#pragma once

#include <map>

#include "fuzz/fortran/generator/variable.h"
#include "fuzz/fortran/hazards.h"
#include "fuzz/generator/draw.h"

namespace plumbline::fuzz::fortran {

using generator::between;
using generator::chance;
using generator::one_of;

using Lines = std::vector<std::string>;

inline constexpr const char* kModuleName = "generated";

struct Module {
  Hazards enabled, used;
  Lines declarations, procedures;
  std::map<std::string, Lines> types;     ///< The components of each.
  std::map<std::string, Variable> state;  ///< Module variables and components, by their names among the inputs.
  int names_given = 0;

  /// Whether to use `hazard` here, which is then noted.
  [[nodiscard]] bool takes(Hazard hazard, int percent = 100);
  /// A name that no scope has.
  [[nodiscard]] std::string unique(const std::string& stem) { return stem + std::to_string(++names_given); }
};

enum class Kind : std::uint8_t { Kernel, Subroutine, Function, Elemental, StatementFunction };

/// What a caller must know of a procedure.
struct Interface {
  std::string name;
  Kind kind = Kind::Subroutine;
  Sort result = Sort::Double;
  std::vector<Variable> dummies;
  bool is_internal = false;
  std::set<std::string> borrowed;  ///< The storage of the host's variables that it uses.
};

struct Loop {
  std::string name;  ///< Empty if it has none.
};

struct Scope {
  Module& module;
  Kind kind = Kind::Kernel;
  int statements_left = 0;

  std::vector<Variable> visible;  ///< Each has a value wherever the next statement can be reached.
  std::vector<Variable> dummies;
  std::vector<Variable> watched;  ///< Locals whose last values go to the caller.
  std::vector<Interface> functions;
  std::vector<Loop> loops;
  std::set<std::string> names;
  bool spells_sizes = true;  ///< Else the bounds of its loops and sections are literals.
  bool may_return_early = false;
  int depth = 0, function_calls = 0;

  Lines declarations, statement_functions, prologue, body, epilogue, internals;

  [[nodiscard]] bool takes(Hazard hazard, int percent = 100) { return module.takes(hazard, percent); }
  [[nodiscard]] bool has_arrays() const { return kind != Kind::Elemental && kind != Kind::StatementFunction; }
  [[nodiscard]] bool is_subroutine() const { return kind == Kind::Kernel || kind == Kind::Subroutine; }
  /// Whether the next statement may run many times.
  [[nodiscard]] bool repeats() const { return !loops.empty() || kind != Kind::Kernel; }

  /// The first of `pool` that is free, or else a numbered one. All scopes draw on the same pools, so names clash.
  [[nodiscard]] std::string new_name(const std::vector<std::string>& pool);
  [[nodiscard]] std::vector<Variable> with_role(Role role) const;
  void hide(const std::string& name);

  void say(const std::string& line);
  /// The first, a middle and the last line of a construct.
  void open(const std::string& line);
  void turn(const std::string& line);
  void close(const std::string& line);

  /// The whole procedure.
  [[nodiscard]] Lines text(const std::string& first_line, const std::string& last_line) const;
};

void append(Lines& lines, const Lines& more, int indent = 0);

}  // namespace plumbline::fuzz::fortran
