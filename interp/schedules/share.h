// Shares the tiles of a run among threads.
#pragma once

#include "interp/schedules/plan.h"

namespace plumbline::interp {

/// Gives a thread its next tile, or nothing once there is none.
using NextTile = std::function<std::optional<Box>()>;

/// Calls `work` once in each thread. If any throws, this throws what the earliest tile did, as a single thread would.
void share_tiles(const Plan& plan, const Boxes& tiles, const Limits& limits, std::string_view pass,
                 const std::function<void(const NextTile&)>& work);

}  // namespace plumbline::interp
