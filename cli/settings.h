// What a project's configuration, or the command line, says about a stencil.
#pragma once

#include "cli/command.h"
#include "ir/data_file.h"
#include "verify/inputs.h"

namespace plumbline::cli {

struct Settings {
  std::vector<std::filesystem::path> include;
  std::map<std::string, std::string> externals, constants;  ///< In Python.
  std::optional<ir::Index3> domain;
  std::optional<ir::Origins> origins;
  verify::ValueRanges ranges;
  ir::DataLayout layout;
  /// The names in `ranges` and `layout` that are meant for this very stencil, and where each was written.
  std::map<std::string, ir::SourcePos> parameters;

  /// Where both speak, `nearer` holds.
  void overlay(const Settings& nearer);
};

/// Each returns what is wrong with `text` as such a value, or nothing.
[[nodiscard]] std::optional<std::string> fault_in_axes(const std::string& text);
[[nodiscard]] std::optional<std::string> fault_in_dimension(const std::string& text);

inline constexpr const char* kRangeForms = "a number, LO:HI, or LO:HI:rising, :falling or :whole, with LO at most HI";

/// The options that stand for settings, as they were typed.
struct SettingOptions {
  std::vector<std::string> include, definitions, origins, ranges, variables, dimensions, axes, selections;
  std::string domain, savepoint, rank;

  /// `-D` and `-I`.
  [[nodiscard]] Options program_options();
  [[nodiscard]] Options call_options();
  [[nodiscard]] Options data_options();

  /// Throws `InputError`.
  [[nodiscard]] Settings read() const;
};

}  // namespace plumbline::cli
