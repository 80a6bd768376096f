// What a project's configuration, or the command line, says about a stencil.
#pragma once

#include "data/data_file.h"
#include "front/python/vocabulary.h"
#include "verify/inputs.h"

namespace plumbline::verify {

/// A name that must match something.
struct NameInSettings {
  /// Where it must: in the stencil, in its file, or anywhere.
  enum class Reach : std::uint8_t { Stencil, File, Project };

  front::NameKind kind;
  std::string name;
  SourcePos pos;  ///< Nothing if it was typed.
  Reach reach = Reach::Project;
};

struct Settings {
  std::vector<std::filesystem::path> include;
  std::map<std::string, std::string> externals, constants;  ///< In Python.
  std::set<std::string> bare_macros;                        ///< Typed as `-D NAME`, which only Fortran takes.
  std::optional<int> default_real;
  std::optional<ir::Index3> domain;
  std::optional<ir::Origins> origins;
  ValueRanges ranges;
  std::map<std::string, double> values;  ///< For inputs that a data file lacks.
  data::DataLayout layout;
  std::set<std::string> parameters;  ///< The names in `ranges` and `layout` that were typed.
  std::vector<NameInSettings> names;
  std::map<std::string, SourcePos> dimensions;  ///< Where the file names those of `layout`.

  /// Where both speak, `nearer` holds.
  void overlay(const Settings& nearer);
};

/// Each returns what is wrong with `text` as such a value, or nothing.
[[nodiscard]] std::optional<std::string> fault_in_axes(const std::string& text);
[[nodiscard]] std::optional<std::string> fault_in_dimension(const std::string& text);

inline constexpr const char* kRangeForms = "a number, LO:HI, or LO:HI:rising, :falling or :whole, with LO at most HI";

}  // namespace plumbline::verify
