// Finds the files that hold a module or a procedure, without parsing them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace plumbline::front::fortran {

enum class Unit : std::uint8_t { Module, Procedure };

/// The Fortran files directly in `folder` that seem to define it.
[[nodiscard]] std::vector<std::filesystem::path> files_defining(const std::filesystem::path& folder, Unit unit,
                                                                const std::string& name);

/// Each says which `-I` would find it, if it lies in the code base around the file `user`.
[[nodiscard]] std::string advice_on_unit(const std::filesystem::path& user, Unit unit, const std::string& name);
[[nodiscard]] std::string advice_on_file(const std::filesystem::path& user, const std::string& name);

/// `folder` and those below it that are not hidden, nearest first.
[[nodiscard]] const std::vector<std::filesystem::path>& folders_below(const std::filesystem::path& folder);

}  // namespace plumbline::front::fortran
