// Chooses the reader.
#include "front/parse.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "front/fortran/read.h"
#include "front/gtscript/read.h"
#include "front/next/read.h"
#include "support/text.h"

namespace plumbline::front {

bool is_fortran(const std::filesystem::path& path) {
  static const std::set<std::string> kExtensions{".f90", ".f95", ".f03", ".f08", ".f", ".for", ".ftn", ".f77"};
  return kExtensions.contains(lower_case(path.extension()));
}

std::vector<std::string> find_stencils(const std::shared_ptr<const Source>& source, const ParseOptions& options) {
  if (is_fortran(source->path)) return fortran::find_routines(source, options);
  std::vector<std::string> names = find_gtscript_stencils(source);
  std::ranges::move(next::find_entries(source), std::back_inserter(names));
  return names;
}

ir::Language language_of(const std::shared_ptr<const Source>& source, const std::string& stencil) {
  if (is_fortran(source->path)) return ir::Language::Fortran;
  if (!next::has_definitions(source)) return ir::Language::GTScript;
  const std::vector<std::string> stencils = find_gtscript_stencils(source);
  if (stencil.empty() && !stencils.empty()) {
    throw InputError({{source},
                      "the file holds both GTScript and gt4py.next",
                      fmt::format("choose one with `--stencil NAME`: {}", fmt::join(find_stencils(source), ", ")),
                      "no-stencil"});
  }
  return std::ranges::count(stencils, stencil) > 0 ? ir::Language::GTScript : ir::Language::Next;
}

Parsed parse(const std::shared_ptr<const Source>& source, const ParseOptions& options) {
  switch (language_of(source, options.stencil)) {
    case ir::Language::Fortran: return fortran::read_routine(source, options);
    case ir::Language::Next: return next::read_entry(source, options);
    case ir::Language::GTScript: break;
  }
  return read_gtscript(source, options);
}

}  // namespace plumbline::front
