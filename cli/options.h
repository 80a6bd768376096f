// CLI11's options, with the checks that all of ours share.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>

#include "support/time.h"

namespace plumbline::cli {

/// An option, or a positional argument if its name has no dash. No value may be empty, and no number negative.
/// `Seconds` reads `90`, `90s`, `5m` or `2h`. A vector repeats, or as a positional takes all that remain. The help
/// shows what a plain number starts as. It is defined for the types that options.cpp lists.
template <class Target>
CLI::Option* add(CLI::App& app, const std::string& names, Target& target, const std::string& value_name,
                 std::string help);

/// `--backend`, of one backend or several.
template <class Target>
void add_backend(CLI::App& app, Target& target, const std::string& help) {
  add(app, "--backend,-b", target, "NAME[,OPTION=VALUE]...", help);
}

inline void add_junit(CLI::App& app, std::string& path) {
  add(app, "--junit", path, "FILE", "Write a report as JUnit XML");
}

inline void add_html(CLI::App& app, std::string& path, const std::string& what = "maps and profiles of the errors") {
  add(app, "--html", path, "FILE", "Write " + what + " as one HTML page");
}

/// Holds a whole number from 1 to `most`.
[[nodiscard]] CLI::Validator up_to(std::int64_t most);

/// Each throws `InputError`, naming `option`.
[[nodiscard]] std::int64_t read_index(std::string_view option, std::string_view text);
/// As in `64,64,80`.
[[nodiscard]] std::vector<std::int64_t> read_integers(std::string_view option, std::string_view text);

}  // namespace plumbline::cli
