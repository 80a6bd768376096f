// What `backends` lists. Each function appends to `text`, and gives the same as JSON.
#pragma once

#include "backend/backend.h"
#include "support/json.h"

namespace plumbline::report {

[[nodiscard]] Json describe(const backend::Backend& backend, std::string& text);
[[nodiscard]] Json describe_families(std::string& text);

}  // namespace plumbline::report
