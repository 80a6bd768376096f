#pragma once

#include "front/parse.h"

namespace plumbline::front {

[[nodiscard]] std::vector<std::string> find_gtscript_stencils(const std::shared_ptr<const Source>& source);

[[nodiscard]] Parsed read_gtscript(const std::shared_ptr<const Source>& source, const ParseOptions& options);

}  // namespace plumbline::front
