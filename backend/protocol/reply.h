// Finds an external backend's answer among all that it prints.
#pragma once

#include <optional>

#include "support/json.h"

namespace plumbline::backend {

/// The JSON object in which `line` ends, if its `id` is that one. Text that is not Unicode becomes U+FFFD.
/// Throws `InputError` if it has that `id` but is not JSON.
[[nodiscard]] std::optional<Json> reply_in(std::string_view line, std::int64_t id);

}  // namespace plumbline::backend
