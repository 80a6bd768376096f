#include "interp/schedules/share.h"

#include <mpfr.h>

#include <mutex>
#include <thread>

namespace plumbline::interp {

void share_tiles(const Plan& plan, const Boxes& tiles, const Limits& limits, std::string_view pass,
                 const std::function<void(const NextTile&)>& work) {
  std::mutex mutex;
  std::size_t taken = 0, end = tiles.size();  // `end` falls to the earliest tile that failed.
  std::exception_ptr failure;

  const auto run = [&] {
    std::size_t own = 0;
    try {
      work([&]() -> std::optional<Box> {
        const std::lock_guard lock(mutex);
        if (taken >= end) return std::nullopt;
        if (limits.progress) limits.progress(pass, static_cast<double>(taken) / static_cast<double>(tiles.size()));
        return tiles[own = taken++];
      });
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (failure && own >= end) return;
      failure = std::current_exception();
      end = own;
    }
  };

  // A reduction over I or J takes its terms in order, and all tiles store its result.
  const bool serial = std::ranges::any_of(plan.steps, &Step::spans_columns) || mpfr_buildopt_tls_p() == 0;
  std::vector<std::jthread> helpers;
  for (std::int64_t n = 1; !serial && n < std::min(limits.threads, std::ssize(tiles)); ++n) {
    try {
      helpers.emplace_back([&] {
        run();
        mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
      });
    } catch (const std::system_error&) {
      break;  // The threads that the machine does allow take all the tiles.
    }
  }
  run();
  helpers.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace plumbline::interp
