// A folder for a draft, which goes however this process ends.
#pragma once

#include <filesystem>

namespace plumbline {

/// A small process waits to remove it, so not even SIGKILL or a crash leaves it behind. A signal that can be caught
/// ends this process only once it is gone.
class Scratch {
 public:
  /// Makes a hidden folder in `parent`. Throws `std::system_error`.
  Scratch(const std::filesystem::path& parent, bool is_watched);
  Scratch(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  void start_watcher();
  void remove() const;

  std::filesystem::path path_;
  bool has_watcher_ = false;
};

}  // namespace plumbline
