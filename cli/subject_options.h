// The options that choose a program and its inputs.
#pragma once

#include "cli/options.h"
#include "verify/project/subject.h"

namespace plumbline::cli {

/// The required positional argument `PATH`.
void add_path(CLI::App& app, std::string& path);
void add_path(CLI::App& app, std::vector<std::string>& paths);

/// As they were typed.
struct SubjectOptions {
  std::string default_real, stencil, config, inputs, domain, savepoint, rank;
  std::uint64_t seed = 0;
  std::vector<std::string> include, definitions, origins, ranges, variables, dimensions, axes, selections;

  /// `--stencil`, `-D`, `-I` and `--config`.
  void declare_program(CLI::App& app);
  /// Those, and all that choose the inputs.
  void declare(CLI::App& app);

  /// These throw `InputError`.
  [[nodiscard]] verify::Settings settings() const;
  [[nodiscard]] verify::Loader loader() const;
};

}  // namespace plumbline::cli
