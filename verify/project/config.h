// A project's settings: `plumbline.toml`, or `[tool.plumbline]` in `pyproject.toml`.
#pragma once

#include "verify/project/settings.h"

namespace plumbline::verify {

/// The methods throw `InputError`.
class Config {
 public:
  /// From the nearest folder above `stencil_file` that has any, or else above the working folder. It may be empty.
  [[nodiscard]] static Config nearest(const std::filesystem::path& stencil_file);
  [[nodiscard]] static Config load(const std::filesystem::path& path);

  /// Empty if there is no configuration.
  [[nodiscard]] const std::string& path() const { return path_; }

  [[nodiscard]] Settings settings_for(const std::filesystem::path& file, const std::string& stencil,
                                      front::Vocabulary& vocabulary) const;

  /// A table under `stencils`. It may leave out the file or the stencil.
  struct Section {
    std::filesystem::path file;
    std::string stencil;
    SourcePos pos;
    Settings settings;
  };

 private:
  /// Nothing if it is a `pyproject.toml` without `[tool.plumbline]`.
  [[nodiscard]] static std::optional<Config> read(const std::filesystem::path& path);

  std::string path_;
  Settings common_;
  std::vector<Section> sections_;  ///< The most particular last.
};

}  // namespace plumbline::verify
