// What a campaign found says nothing of a backend that has changed since, so it starts again.
#pragma once

#include "fuzz/campaign.h"

namespace plumbline::fuzz {

/// The shard's saved state, or a new one if `campaign.build` has changed. The old one and its cases then become a
/// campaign below `earlier/`, and each case that is not shown to be fixed also stays, as a pending one.
/// Throws `InputError`.
[[nodiscard]] ShardState state_to_go_on_from(const Campaign& campaign, const Folder& folder);

}  // namespace plumbline::fuzz
