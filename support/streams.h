// Outputs that are written into, and never replaced: pipes, terminals, `/dev/null`, and this process's own streams.
#pragma once

#include <filesystem>

namespace plumbline {

/// Through any links. Unlike `std::filesystem::equivalent`, it knows pipes and devices.
[[nodiscard]] bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

[[nodiscard]] bool is_stream(const std::filesystem::path& path);
[[nodiscard]] bool is_standard_output(const std::filesystem::path& path);

/// A descriptor for writing, for the caller to close. Throws `std::system_error`, also for a pipe that nothing reads.
[[nodiscard]] int open_stream(const std::filesystem::path& path);

/// Throws `std::system_error`.
void copy_to_stream(const std::filesystem::path& file, const std::filesystem::path& stream);

}  // namespace plumbline
