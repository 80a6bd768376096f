#include "support/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include <fstream>
#include <sstream>

#include "support/scratch.h"
#include "support/streams.h"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

thread_local int disposables = 0;

InputError cannot_write(const fs::path& path, const std::string& why) {
  return file_error(path, "cannot write it: " + why, "choose another place", "cannot-write");
}

/// Without this, a power cut soon after the rename could leave an empty file in place of the old one.
void flush_to_disk(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  if (error != 0 && error != EINVAL) throw std::system_error(error, std::generic_category());
}

}  // namespace

SourcePos whole_file(const fs::path& path) {
  return {path.empty() ? nullptr : std::make_shared<const Source>(Source{path.string(), ""})};
}

InputError file_error(const fs::path& path, std::string message, std::string help, std::string rule) {
  return InputError({whole_file(path), std::move(message), std::move(help), std::move(rule)});
}

void require_file(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_regular_file(status)) return;
  const std::string why = error                      ? error.message()
                          : fs::is_directory(status) ? "it is a folder"
                                                     : "it is not a regular file";
  throw file_error(path, "cannot read it: " + why, "check the path", "cannot-read");
}

std::string read_file(const fs::path& path, std::uintmax_t max_bytes) {
  require_file(path);
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (!error && size > max_bytes) {
    throw file_error(path, fmt::format("it holds {} bytes, and the limit is {}", size, max_bytes),
                     "check that it is the right file", "file-too-large");
  }
  std::string content(error ? 0 : size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(content.data(), std::ssize(content))) {
    throw file_error(path, "cannot read it: " + std::generic_category().message(errno), "", "cannot-read");
  }
  return content;
}

std::string contents_of(const fs::path& file) {
  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(contents).str();
}

std::string file_identity(const fs::path& file) {
  std::error_code ignored;
  return fmt::format("{} {} {}", fs::canonical(file, ignored).string(), fs::file_size(file, ignored),
                     fs::last_write_time(file, ignored).time_since_epoch().count());
}

void require_writable(const fs::path& path) {
  if (is_stream(path)) return;
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!fs::status_known(status)) throw cannot_write(path, error.message());
  if (fs::is_directory(status) || !path.has_filename()) throw cannot_write(path, "that is not a file's name");
  if (fs::exists(status) && !fs::is_regular_file(status)) throw cannot_write(path, "it is not a regular file");
  if (fs::exists(status) && access(path.c_str(), W_OK) != 0) throw cannot_write(path, "it is read-only");
  if (path.has_parent_path() && !fs::is_directory(path.parent_path(), error)) {
    throw cannot_write(path, fmt::format("there is no folder {}", path.parent_path().string()));
  }
  const fs::path folder = fs::weakly_canonical(fs::absolute(path, error), error).parent_path();
  if (!error && access(folder.c_str(), W_OK) != 0) throw cannot_write(path, "its folder is read-only");
}

Disposable::Disposable() { ++disposables; }
Disposable::~Disposable() { --disposables; }

void publish(const fs::path& path, const Draft& draft) {
  try {
    const bool streams = is_stream(path);
    fs::path target = streams ? fs::temp_directory_path() / "stream" : fs::weakly_canonical(fs::absolute(path));
    if (!target.has_filename()) target = target.parent_path();
    const Scratch scratch(target.parent_path(), disposables == 0);
    const fs::path made = scratch.path() / "draft";
    draft(made);
    if (streams) return copy_to_stream(made, path);
    if (disposables == 0) flush_to_disk(made);
    if (fs::is_regular_file(target)) fs::permissions(made, fs::status(target).permissions());
    fs::rename(made, target);
  } catch (const std::system_error& error) {
    throw cannot_write(path, error.code().message());
  }
}

void write_file(const fs::path& path, std::string_view content) {
  require_writable(path);
  publish(path, [&](const fs::path& draft) {
    std::ofstream file(draft, std::ios::binary);
    file.write(content.data(), std::ssize(content));
    file.close();
    if (!file) throw std::system_error(errno, std::generic_category());
  });
}

}  // namespace plumbline
