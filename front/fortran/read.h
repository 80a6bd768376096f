#pragma once

#include "front/parse.h"

namespace plumbline::front::fortran {

/// The module procedures and the external ones. A name that two modules have is given as `module::name`.
[[nodiscard]] std::vector<std::string> find_routines(const std::shared_ptr<const Source>& source,
                                                     const ParseOptions& options);

/// The one that no other in the file calls. Throws `InputError` unless there is just one.
[[nodiscard]] std::string default_routine(const std::shared_ptr<const Source>& source, const ParseOptions& options);

[[nodiscard]] Parsed read_routine(const std::shared_ptr<const Source>& source, const ParseOptions& options);

}  // namespace plumbline::front::fortran
