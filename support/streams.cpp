#include "support/streams.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <fstream>
#include <optional>
#include <thread>

namespace plumbline {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// For a reader that the shell started at the same time.
constexpr auto kPatience = 2s;

bool are_one(const struct stat& a, const struct stat& b) { return a.st_dev == b.st_dev && a.st_ino == b.st_ino; }

std::optional<int> own_descriptor(const fs::path& path) {
  struct stat named {};
  if (stat(path.c_str(), &named) != 0) return std::nullopt;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    if (struct stat own{}; fstat(descriptor, &own) == 0 && are_one(named, own)) return descriptor;
  }
  return std::nullopt;
}

int checked(int result) {
  if (result < 0) throw std::system_error(errno == ENXIO ? EPIPE : errno, std::generic_category());
  return result;
}

}  // namespace

bool is_same_file(const fs::path& a, const fs::path& b) {
  struct stat first {};
  struct stat second {};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 && are_one(first, second);
}

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  return fs::is_fifo(status) || fs::is_character_file(status) || own_descriptor(path);
}

bool is_standard_output(const fs::path& path) { return own_descriptor(path) == STDOUT_FILENO; }

int open_stream(const fs::path& path) {
  if (const std::optional<int> own = own_descriptor(path)) return checked(fcntl(*own, F_DUPFD_CLOEXEC, 0));
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  for (;; std::this_thread::sleep_for(10ms)) {
    const int descriptor = open(path.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0 && errno == ENXIO && std::chrono::steady_clock::now() < deadline) continue;
    fcntl(checked(descriptor), F_SETFL, 0);
    return descriptor;
  }
}

void copy_to_stream(const fs::path& file, const fs::path& stream) {
  std::ifstream from(file, std::ios::binary);
  std::FILE* const to = fdopen(open_stream(stream), "w");
  bool is_whole = from && to;
  for (char chunk[1 << 16]; is_whole && from.read(chunk, sizeof chunk).gcount() > 0;) {
    is_whole = std::fwrite(chunk, from.gcount(), 1, to) == 1;
  }
  checked(to && std::fclose(to) == 0 && is_whole && from.eof() ? 0 : -1);
}

}  // namespace plumbline
