#pragma once

#include <string>

namespace plumbline::verify {

/// Whether the two differ, but only in case and by one letter or one swap; in a long name, by two.
[[nodiscard]] bool is_misspelling(std::string written, std::string meant);

}  // namespace plumbline::verify
