// Reads and writes users' files, so that a failure is explained and leaves nothing half written.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "support/diagnostic.h"

namespace plumbline {

/// A position that names a whole file, or nothing if `path` is empty.
[[nodiscard]] SourcePos whole_file(const std::filesystem::path& path);

/// An error about a whole file.
[[nodiscard]] InputError file_error(const std::filesystem::path& path, std::string message, std::string help,
                                    std::string rule);

/// Throws `InputError` unless `path` is a regular file. A pipe or a device could block for ever.
void require_file(const std::filesystem::path& path);

/// Throws `InputError` if it cannot be read or holds more than `max_bytes`.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// All of `file`, or nothing if it cannot be read.
[[nodiscard]] std::string contents_of(const std::filesystem::path& file);

/// Changes when `file`, or what it links to, is replaced.
[[nodiscard]] std::string file_identity(const std::filesystem::path& file);

/// Throws `InputError` unless `path` is a regular file, a stream, or a new name in an existing folder.
void require_writable(const std::filesystem::path& path);

/// Makes what is to become a file or a folder, at the path that it is given. It fails by throwing `InputError` or
/// `std::system_error`.
using Draft = std::function<void(const std::filesystem::path&)>;

/// Has `draft` write under a hidden name beside `path`, or beside what it links to, and then renames that. So `path`
/// appears whole or stays as it was. A folder replaces only an empty one. A stream gets a copy. Throws `InputError`.
void publish(const std::filesystem::path& path, const Draft& draft);

/// While one lives, what is published is not flushed to disk, nor its draft watched: its owner will remove it.
class Disposable {
 public:
  Disposable();
  Disposable(const Disposable&) = delete;
  ~Disposable();
};

/// Replaces the file `path` in one step. Throws `InputError`.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace plumbline
