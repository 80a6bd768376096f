#pragma once

#include "front/parse.h"
#include "front/python/module.h"

namespace plumbline::front {

/// A misspelt `-D` would otherwise leave the file's own value in force without a word.
void warn_of_unknown_definitions(const ParseOptions& options, const Module& module, const SourcePos& file,
                                 Parsed& parsed);

}  // namespace plumbline::front
