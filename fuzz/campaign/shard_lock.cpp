// Who runs a shard. A lock tells that for sure only on its holder's machine: Lustre's `localflock` hides it from the
// others, and `noflock` has none. There the shard's state, which is saved each second, is the sign of life.
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <thread>

#include "fuzz/campaign/folder.h"
#include "support/files.h"

namespace plumbline::fuzz {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Enough for NFS to show a change, and for clocks to differ.
constexpr auto kLongestSilence = 2min;

enum class Lock : std::uint8_t { Free, Held, Unsupported };

/// A lock of this kind is not inherited by a fork, ends with its process, and works over NFS.
Lock try_lock(int descriptor, int command) {
  if (lockf(descriptor, command, 0) == 0) return Lock::Free;
  return errno == EACCES || errno == EAGAIN ? Lock::Held : Lock::Unsupported;
}

std::string host_name() {
  char name[256] = {};
  gethostname(name, sizeof name - 1);
  return name;
}

/// Read through `descriptor`, since closing another would drop the lock. Empty if the holder left in good order.
std::string holder_in(int descriptor) {
  char name[256];
  return {name, static_cast<std::size_t>(std::max<ssize_t>(pread(descriptor, name, sizeof name, 0), 0))};
}

bool may_be_hidden(Lock lock, const std::string& holder) {
  return !holder.empty() && (lock == Lock::Unsupported || holder != host_name());
}

fs::file_time_type last_sign_of_life(const Folder& folder, std::int64_t shard) {
  std::error_code ignored;
  return std::max(fs::last_write_time(folder.file_of(shard, "lock"), ignored),
                  fs::last_write_time(folder.file_of(shard, "json"), ignored));
}

bool is_recent(fs::file_time_type sign) { return sign > fs::file_time_type::clock::now() - kLongestSilence; }

/// Watches for as long as it takes to tell.
bool gives_a_sign_of_life(const Folder& folder, std::int64_t shard) {
  const fs::file_time_type before = last_sign_of_life(folder, shard);
  for (const auto end = std::chrono::steady_clock::now() + kLongestSilence;
       is_recent(before) && std::chrono::steady_clock::now() < end; std::this_thread::sleep_for(250ms)) {
    if (last_sign_of_life(folder, shard) != before) return true;
  }
  return false;
}

}  // namespace

bool Folder::is_running(std::int64_t shard) const {
  const int descriptor = ::open(file_of(shard, "lock").c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const Lock lock = try_lock(descriptor, F_TEST);
  const std::string holder = holder_in(descriptor);
  close(descriptor);
  return lock == Lock::Held || (may_be_hidden(lock, holder) && is_recent(last_sign_of_life(*this, shard)));
}

ShardLock::ShardLock(const Folder& folder, std::int64_t shard) {
  const fs::path file = folder.file_of(shard, "lock");
  descriptor_ = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    throw file_error(file, fmt::format("cannot write it: {}", std::strerror(errno)), "", "unwritable-file");
  }
  const Lock lock = try_lock(descriptor_, F_TLOCK);
  const std::string holder = holder_in(descriptor_), host = host_name();
  if (lock == Lock::Held || (may_be_hidden(lock, holder) && gives_a_sign_of_life(folder, shard))) {
    close(descriptor_);
    throw file_error(folder.path(), "another process is running this campaign",
                     "wait for it, or give another --out or --shard", "campaign-running");
  }
  // A full disk is reported when the state is saved.
  [[maybe_unused]] const bool named =
      ftruncate(descriptor_, 0) == 0 && pwrite(descriptor_, host.data(), host.size(), 0) > 0 && fsync(descriptor_) == 0;
}

ShardLock::~ShardLock() {
  [[maybe_unused]] const int emptied = ftruncate(descriptor_, 0);
  close(descriptor_);
}

}  // namespace plumbline::fuzz
