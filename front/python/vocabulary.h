// The names in a project's Python files to which a setting could refer.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "support/diagnostic.h"

namespace plumbline::front {

/// A `Constant` is any name or string that could stand for one, with or without dots. An `Import` is any
/// word of an `import` statement, and a `Module` the whole name of one.
enum class NameKind : std::uint8_t { Stencil, Parameter, External, Constant, Import, Module };

using Names = std::set<std::string>;

/// Reads each folder and file once, and only when it is asked about.
class Vocabulary {
 public:
  using Path = std::filesystem::path;

  /// In a file that is no Python that Plumbline reads, any word counts.
  [[nodiscard]] const Names& in_file(const Path& file, NameKind kind);

  /// Whether `file` has the name, or a file below `folders` that it may import, directly or not.
  [[nodiscard]] bool is_imported(const Path& file, const std::vector<Path>& folders, NameKind kind,
                                 const std::string& name);

  /// Whether a file below `folders` has it, which holds a stencil or is imported by another.
  [[nodiscard]] bool is_below(const std::vector<Path>& folders, NameKind kind, const std::string& name);

  /// False if one of them holds too many entries to search.
  [[nodiscard]] bool sees_all_of(const std::vector<Path>& folders);

 private:
  struct File {
    std::shared_ptr<const Source> source;
    std::optional<std::map<NameKind, Names>> names;
  };
  struct Listing {
    std::vector<Path> files;
    bool is_whole = true;
  };

  File& file_at(const Path& path);
  const Listing& listing_of(const Path& folder);
  [[nodiscard]] bool has(const Path& file, NameKind kind, const std::string& name);

  std::map<Path, File> files_;
  std::map<Path, Listing> listings_;
};

/// The outermost package that holds `file`, or else its folder.
[[nodiscard]] std::filesystem::path package_around(const std::filesystem::path& file);

}  // namespace plumbline::front
