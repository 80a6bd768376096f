#pragma once

#include "support/diagnostic.h"

namespace plumbline::front {

/// `source` as UTF-8 with `\n` line ends and no byte order mark. Throws `InputError` if it is too long or is no text.
[[nodiscard]] std::shared_ptr<const Source> normalised(const std::shared_ptr<const Source>& source);

}  // namespace plumbline::front
