// The options that choose a program and its inputs.
#pragma once

#include "cli/options.h"
#include "verify/project/subject.h"

namespace plumbline::cli {

/// The required positional argument `PATH`.
void add_path(CLI::App& app, std::string& path);
void add_path(CLI::App& app, std::vector<std::string>& paths);

/// From texts such as `NAME=VALUE`. Throws `InputError`.
[[nodiscard]] std::map<std::string, std::string> read_pairs(std::string_view option,
                                                            const std::vector<std::string>& texts, const char* help);

/// As they were typed.
struct SubjectOptions {
  std::string default_real, stencil, config, inputs, domain, savepoint, actual_savepoint, rank;
  std::uint64_t seed = 0;
  std::vector<std::string> include, definitions, origins, ranges, variables, values, dimensions, axes, selections;

  /// `--stencil`, `-D`, `-I` and `--config`.
  void declare_program(CLI::App& app);
  /// Those, and all that choose the inputs.
  void declare(CLI::App& app);

  /// These throw `InputError`.
  [[nodiscard]] verify::Settings settings() const;
  [[nodiscard]] verify::Loader loader() const;
};

}  // namespace plumbline::cli
