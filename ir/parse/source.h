#pragma once

#include "ir/diagnostic.h"

namespace plumbline::ir::front {

/// `source` as UTF-8 with `\n` line ends and no byte order mark. Throws `InputError` if it is too long or is no text.
[[nodiscard]] std::shared_ptr<const Source> normalised(const std::shared_ptr<const Source>& source);

}  // namespace plumbline::ir::front
