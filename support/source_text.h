#pragma once

#include <optional>

#include "support/diagnostic.h"

namespace plumbline {

/// Line `line`, from 1, without its end.
[[nodiscard]] std::optional<std::string_view> line_of(std::string_view text, int line);

/// What stands there. Empty if that is not known.
[[nodiscard]] std::string source_text(const SourcePos& pos);

}  // namespace plumbline
