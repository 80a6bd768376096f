#include "verify/project/discovery.h"

#include <fmt/format.h>

#include <algorithm>

#include "front/case.h"
#include "support/files.h"
#include "support/text.h"

namespace plumbline::verify {
namespace {

namespace fs = std::filesystem;

/// One without its `case.json` counts, so that it is reported rather than run on other inputs.
bool looks_like_case(const fs::path& folder) {
  return front::is_case(folder) || (fs::exists(folder / "stencil.py") && fs::exists(folder / "inputs.npz"));
}

class Search {
 public:
  Search(const std::string& stencil, const FindStencils& find) : stencil_(stencil), find_(find) {}

  [[nodiscard]] std::vector<Located> take() {
    // A stencil that is asked for by name need be in only one of the folders.
    if (!stencil_.empty() && found_.size() > barren_.size()) {
      std::erase_if(found_, [&](const Located& each) { return each.failure && barren_.contains(each.path); });
    }
    return std::move(found_);
  }

  /// `named` is false for what was only met in a folder.
  void visit(const fs::path& path, bool named) {
    try {
      std::error_code ignored;
      if (!fs::is_directory(path, ignored)) return visit_file(path, named);
      if (!looks_like_case(path)) return visit_folder(path, named);
      if (named || stencil_.empty()) found_.push_back({path.string()});
    } catch (const fs::filesystem_error& error) {
      const InputError unreadable = file_error(path, "cannot read it: " + error.code().message(), "", "cannot-read");
      found_.push_back({path.string(), "", std::make_exception_ptr(unreadable)});
    } catch (const InputError&) {
      found_.push_back({path.string(), "", std::current_exception()});
    }
  }

 private:
  void visit_file(const fs::path& path, bool named) {
    if (!named && (takes_fortran_ ? !front::is_fortran(path) : path.extension() != ".py")) return;
    std::vector<std::string> names;
    if (!named || stencil_.empty()) names = find_(path);
    if (named && names.empty()) found_.push_back({path.string(), stencil_});  // The parser will say what it lacks.
    for (const std::string& name : names) {
      if (stencil_.empty() || name == (front::is_fortran(path) ? lower_case(stencil_) : stencil_))
        found_.push_back({path.string(), name});
    }
  }

  void visit_folder(const fs::path& folder, bool named) {
    if (named) visited_.clear();
    if (!named && (fs::exists(folder / "pyvenv.cfg") || fs::exists(folder / "conda-meta"))) return;
    if (!visited_.insert(fs::canonical(folder)).second) return;  // A link has led back here.
    std::vector<fs::path> entries(fs::directory_iterator(folder), {});
    std::sort(entries.begin(), entries.end());
    const std::size_t before = found_.size();
    for (const fs::path& entry : entries) {
      if (!entry.filename().string().starts_with('.')) visit(entry, false);
    }
    if (named && found_.size() == before) {
      visited_.clear(), takes_fortran_ = true;
      for (const fs::path& entry : entries) {
        if (!entry.filename().string().starts_with('.')) visit(entry, false);
      }
      takes_fortran_ = false;
    }
    if (!named || found_.size() > before) return;
    barren_.insert(folder.string());
    throw file_error(folder,
                     stencil_.empty() ? "there is no case and no stencil in this folder"
                                      : fmt::format("no file in this folder has a stencil `{}`", stencil_),
                     "give a .py file, a Fortran file, a case, or a folder that holds some", "no-stencil");
  }

  const std::string& stencil_;
  const FindStencils& find_;
  bool takes_fortran_ = false;
  std::set<fs::path> visited_;
  std::set<std::string> barren_;
  std::vector<Located> found_;
};

}  // namespace

ir::Language language_of(const Located& located) {
  const bool is_case = front::is_case(located.path);
  const fs::path file = is_case ? front::source_of_case(located.path) : fs::path(located.path);
  try {
    return front::is_fortran(file) ? ir::Language::Fortran
                                   : front::language_of(front::read_source(file), located.stencil);
  } catch (const InputError&) {
    return ir::Language::GTScript;
  }
}

std::vector<Located> locate(const std::vector<std::string>& paths, const std::string& stencil,
                            const FindStencils& find) {
  Search search(stencil, find);
  for (const std::string& path : paths) search.visit(path, true);
  return search.take();
}

}  // namespace plumbline::verify
