#include "gpu/turns.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <thread>

#include "backend/compile_cache.h"
#include "backend/failure.h"
#include "support/machine.h"

namespace plumbline::gpu {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds kLongestQueue = 10min;
/// The lock of a process that ends may go before its context does.
constexpr std::chrono::seconds kLongestHandover = 3s;

bool within(std::chrono::seconds patience, const std::function<bool()>& attempt, const std::function<void()>& on_wait) {
  for (const auto end = std::chrono::steady_clock::now() + patience; !attempt(); std::this_thread::sleep_for(20ms)) {
    if (std::chrono::steady_clock::now() > end) return false;
    on_wait();
  }
  return true;
}

int open_lock() {
  const std::size_t device = std::hash<std::string>()(environment("CUDA_VISIBLE_DEVICES"));
  return open((backend::private_folder() / fmt::format("gpu-{:x}.lock", device)).c_str(), O_RDWR | O_CREAT | O_CLOEXEC,
              0600);
}

}  // namespace

int retain_in_turn(const std::function<int()>& retain, const std::function<void()>& on_wait) {
  static const int lock = open_lock();
  const auto is_our_turn = [] { return lockf(lock, F_TLOCK, 0) == 0 || (errno != EACCES && errno != EAGAIN); };
  if (!within(kLongestQueue, is_our_turn, on_wait)) {
    throw backend::Unavailable(
        "the GPU is in exclusive mode, and other Plumbline processes have held it for ten minutes");
  }
  int result = 0;
  within(
      kLongestHandover, [&] { return (result = retain()) == 0; }, on_wait);
  return result;
}

}  // namespace plumbline::gpu
