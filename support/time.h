#pragma once

#include <chrono>

namespace plumbline {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

template <class Work>
[[nodiscard]] double seconds_for(const Work& work) {
  const Clock::time_point start = Clock::now();
  work();
  return Seconds(Clock::now() - start).count();
}

}  // namespace plumbline
