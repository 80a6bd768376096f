#pragma once

#include <string>
#include <vector>

namespace plumbline::gpu {

/// One of NVIDIA's libraries, loaded at run time. It is never unloaded, since it may have started threads.
class Library {
 public:
  /// Loads the file that the environment's `variable` names or, if that is not set, the first of `candidates` that
  /// loads. Throws `backend::Unavailable`, which calls it `title`.
  Library(std::string title, const char* variable, const std::vector<std::string>& candidates);

  /// Converts to any function pointer.
  struct Symbol {
    void* address;
    template <class Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };

  /// Throws `backend::Unavailable` if the library lacks it.
  [[nodiscard]] Symbol operator[](const char* name) const;

  [[nodiscard]] std::string file() const;

 private:
  std::string title_;
  void* handle_ = nullptr;
};

}  // namespace plumbline::gpu
