// A device in exclusive mode has room for one process, so the jobs of a campaign take turns.
#pragma once

#include <functional>

namespace plumbline::gpu {

/// Waits until this user's other Plumbline processes have left the device, and gives the result of `retain`. The turn
/// lasts as long as this process. Throws `backend::Unavailable` if it does not come.
[[nodiscard]] int retain_in_turn(const std::function<int()>& retain, const std::function<void()>& on_wait);

}  // namespace plumbline::gpu
