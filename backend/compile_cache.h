// Compilers' output, kept on disk between runs and shared by concurrent processes.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace plumbline::backend {

/// A folder among the temporary files that only this user can write to. Throws `Unavailable`.
[[nodiscard]] std::filesystem::path private_folder();

/// `$PLUMBLINE_CACHE`, else the first that can be written of `$XDG_CACHE_HOME/plumbline`, `~/.cache/plumbline` and
/// `private_folder()`.
[[nodiscard]] std::filesystem::path cache_folder();

/// A new folder within the cache's. If its process is killed, a later one removes it.
class ScratchFolder {
 public:
  /// Throws `Unavailable`.
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

struct CacheEntry {
  std::string content;
  std::filesystem::path file;  ///< Holds `content`, then a checksum, until it is evicted.
};

/// Makes an entry's content. It may leave anything in `scratch`, a private folder that is removed afterwards.
using Producer = std::function<std::string(const std::filesystem::path& scratch)>;

/// The entry for `key`, which must hold everything that the content depends on. Calls `produce` if the entry is
/// missing or damaged, and then evicts those used longest ago to stay within `$PLUMBLINE_CACHE_MB` (512 by default).
/// Throws `Unavailable` if the cache cannot be written.
[[nodiscard]] CacheEntry cached(const std::vector<std::string>& key, const Producer& produce);

/// Writes a file in a producer's scratch folder. Throws `Unavailable` if that fails.
void write_scratch_file(const std::filesystem::path& file, const std::string& content);

}  // namespace plumbline::backend
