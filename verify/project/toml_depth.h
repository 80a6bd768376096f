// toml++ bounds neither the parts of a dotted key nor, with those, the stack that it needs.
#pragma once

#include <optional>
#include <string_view>

namespace plumbline::verify {

inline constexpr int kMaxTomlDepth = 64;

/// The place in `text` at which the dots and brackets of one entry, or of one table's name, go past that depth.
[[nodiscard]] std::optional<std::size_t> find_too_deep(std::string_view text);

}  // namespace plumbline::verify
