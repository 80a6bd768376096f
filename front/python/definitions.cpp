#include "front/python/definitions.h"

#include <fmt/format.h>

namespace plumbline::front {

void warn_of_unknown_definitions(const ParseOptions& options, const Module& module, const SourcePos& file,
                                 Parsed& parsed) {
  for (const auto& definition : options.definitions) {
    const std::string& name = definition.first;
    const bool option = name == "literal_int_precision" || name == "literal_float_precision" ||
                        name == "NDSL_LITERAL_PRECISION" || name == "NDSL_CONSTANTS";
    if (option || options.optional.contains(name) || module.mentions(name.substr(name.rfind('.') + 1))) continue;
    parsed.warnings.push_back(
        {file, fmt::format("`-D {}` names nothing in this file", name), "check its spelling", "unused-definition"});
  }
}

}  // namespace plumbline::front
