#pragma once

#include "fuzz/campaign/pack.h"

namespace plumbline::fuzz::next {

/// One program with the statements of all, each under its own names. Nothing unless there are several, all are
/// programs, and they have one mesh.
[[nodiscard]] std::optional<Pack> make_pack(const std::vector<Member>& members);

}  // namespace plumbline::fuzz::next
