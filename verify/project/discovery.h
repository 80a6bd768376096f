// From the paths on a command line to the stencils that they hold.
#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "ir/program.h"

namespace plumbline::verify {

/// A case, or one stencil of a file.
struct Located {
  std::string path;
  std::string stencil;         ///< Empty for a case, and where the file is left to say.
  std::exception_ptr failure;  ///< Set if `path` could not be searched.
};

using FindStencils = std::function<std::vector<std::string>(const std::string& path)>;

/// Each path is a case, a file, or a folder with any of those below it. A file gives `stencil`, or else each of its
/// stencils. In a folder, hidden entries, Python environments and files without such a stencil are passed over. So are
/// Fortran files, unless the folder holds nothing else.
[[nodiscard]] std::vector<Located> locate(const std::vector<std::string>& paths, const std::string& stencil,
                                          const FindStencils& find);

/// GTScript for what cannot be read.
[[nodiscard]] ir::Language language_of(const Located& located);

}  // namespace plumbline::verify
