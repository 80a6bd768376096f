#include "backend/compile_cache.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "backend/failure.h"
#include "support/files.h"
#include "support/machine.h"

namespace plumbline::backend {
namespace {

namespace fs = std::filesystem;

constexpr const char* kVersion = "compiled-1";
// Entries are spread over folders by their names' first two digits. Each folder gets an equal share of the limit, so
// that eviction looks at one small folder and needs neither an index nor a lock.
constexpr std::uintmax_t shard_count = 256;
constexpr std::uintmax_t default_limit_mb = 512;
constexpr std::size_t digest_length = 36;
constexpr auto abandoned_after = std::chrono::hours(1);

std::string digest(const std::string& bytes) {
  return to_string(boost::uuids::name_generator_sha1(boost::uuids::uuid{})(bytes.data(), bytes.size()));
}

std::string entry_name(const std::vector<std::string>& key) {
  std::string joined;
  for (const std::string& part : key) joined += std::to_string(part.size()) + ':' + part;
  return digest(joined);
}

Unavailable unwritable(const std::string& reason) {
  return Unavailable(fmt::format("cannot write the compile cache in {}: {}; set PLUMBLINE_CACHE to a writable folder",
                                 cache_folder().string(), reason));
}

std::uintmax_t shard_limit() {
  const std::string text = environment("PLUMBLINE_CACHE_MB");
  std::uint32_t megabytes = default_limit_mb;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), megabytes);
  if (!text.empty() && (error != std::errc() || end != text.data() + text.size())) {
    throw Unavailable(fmt::format("PLUMBLINE_CACHE_MB is `{}`; set it to a whole number of megabytes", text));
  }
  return (std::uintmax_t{megabytes} << 20) / shard_count;
}

struct Listed {
  fs::path path;
  fs::file_time_type used;
  std::uintmax_t bytes = 0;
};

/// Newest first. Other processes remove entries meanwhile, so errors only shorten the list.
std::vector<Listed> list_folder(const fs::path& folder) {
  std::vector<Listed> listed;
  std::error_code error, gone;
  for (fs::directory_iterator it(folder, error); !error && it != fs::directory_iterator(); it.increment(error)) {
    const auto used = it->last_write_time(gone);
    const std::uintmax_t bytes = !gone && it->is_regular_file(gone) ? it->file_size(gone) : 0;
    if (!gone) listed.push_back({it->path(), used, bytes});
  }
  std::sort(listed.begin(), listed.end(), [](const Listed& a, const Listed& b) { return a.used > b.used; });
  return listed;
}

void evict_beside(const fs::path& kept, std::uintmax_t limit) {
  std::error_code ignored;
  std::uintmax_t total = 0;
  for (const Listed& entry : list_folder(kept.parent_path())) {
    total += entry.bytes;
    if (total > limit && entry.path != kept) fs::remove(entry.path, ignored);
  }
}

/// A killed process leaves its scratch folder behind.
void remove_abandoned(const fs::path& scratch_parent) {
  std::error_code ignored;
  for (const Listed& folder : list_folder(scratch_parent)) {
    if (fs::file_time_type::clock::now() - folder.used > abandoned_after) fs::remove_all(folder.path, ignored);
  }
}

bool can_hold_cache(const fs::path& folder) {
  const fs::path scratch = folder / kVersion / "scratch";
  std::error_code error;
  fs::create_directories(scratch, error);
  return !error && access(scratch.c_str(), W_OK) == 0;
}

}  // namespace

fs::path private_folder() {
  const std::string chosen = environment("TMPDIR");
  fs::path folder = fs::absolute(chosen.empty() ? "/tmp" : chosen) / fmt::format("plumbline-user-{}", geteuid());
  mkdir(folder.c_str(), S_IRWXU);
  // Code is loaded from here, so a folder or a link that someone else has prepared will not do.
  struct stat status {};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    throw Unavailable(fmt::format("cannot make {} a folder that only you can write to; set TMPDIR to another place",
                                  folder.string()));
  }
  return folder;
}

fs::path cache_folder() {
  if (const fs::path chosen = environment("PLUMBLINE_CACHE"); !chosen.empty()) return fs::absolute(chosen);
  const fs::path caches = environment("XDG_CACHE_HOME"), home = environment("HOME");
  if (caches.is_absolute() && can_hold_cache(caches / "plumbline")) return caches / "plumbline";
  if (!home.empty() && can_hold_cache(home / ".cache/plumbline")) return fs::absolute(home) / ".cache/plumbline";
  return private_folder();
}

ScratchFolder::ScratchFolder() {
  const fs::path parent = cache_folder() / kVersion / "scratch";
  std::error_code error;
  fs::create_directories(parent, error);
  if (error) throw unwritable(error.message());
  std::string name = parent / "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw unwritable(std::strerror(errno));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

CacheEntry cached(const std::vector<std::string>& key, const Producer& produce) {
  const fs::path root = cache_folder() / kVersion;
  const std::string name = entry_name(key);
  const fs::path file = root / name.substr(0, 2) / name;
  std::error_code error;

  if (const std::string stored = contents_of(file); stored.size() >= digest_length) {
    std::string content = stored.substr(0, stored.size() - digest_length);
    if (stored.ends_with(digest(name + content))) {
      fs::last_write_time(file, fs::file_time_type::clock::now(), error);  // A read-only cache still serves.
      return {std::move(content), file};
    }
  }

  const std::uintmax_t limit = shard_limit();
  const ScratchFolder scratch;
  std::string content = produce(scratch.path());
  // The rename is atomic: readers see a whole entry or none, wherever this process is killed.
  write_scratch_file(scratch.path() / name, content + digest(name + content));
  fs::create_directories(file.parent_path(), error);
  if (!error) fs::rename(scratch.path() / name, file, error);
  if (error) throw unwritable(error.message());
  evict_beside(file, limit);
  remove_abandoned(scratch.path().parent_path());
  return {std::move(content), file};
}

void write_scratch_file(const fs::path& file, const std::string& content) {
  std::ofstream stream(file, std::ios::binary);
  stream << content;
  stream.close();
  if (!stream) throw unwritable(std::strerror(errno));
}

}  // namespace plumbline::backend
