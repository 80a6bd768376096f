// Chooses the reader.
#include "front/parse.h"

#include "front/fortran/read.h"
#include "front/gtscript/read.h"
#include "support/text.h"

namespace plumbline::front {

bool is_fortran(const std::filesystem::path& path) {
  static const std::set<std::string> kExtensions{".f90", ".f95", ".f03", ".f08", ".f", ".for", ".ftn", ".f77"};
  return kExtensions.contains(lower_case(path.extension()));
}

std::vector<std::string> find_stencils(const std::shared_ptr<const Source>& source, const ParseOptions& options) {
  return is_fortran(source->path) ? fortran::find_routines(source, options) : find_gtscript_stencils(source);
}

Parsed parse(const std::shared_ptr<const Source>& source, const ParseOptions& options) {
  return is_fortran(source->path) ? fortran::read_routine(source, options) : read_gtscript(source, options);
}

}  // namespace plumbline::front
