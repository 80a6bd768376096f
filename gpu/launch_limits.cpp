#include "gpu/launch_limits.h"

#include <fmt/format.h>

#include "backend/failure.h"

namespace plumbline::gpu {
namespace {

constexpr Dim3 max_block{1024, 1024, 64};
constexpr Dim3 max_grid{0x7fffffff, 65535, 65535};

void check_launch(const Launch& launch, std::size_t buffers) {
  const auto refuse = [&](const std::string& why) {
    throw backend::Crashed(fmt::format("a device would refuse to launch `{}`: {}", launch.kernel, why));
  };
  const auto check_size = [&](const char* what, const Dim3& size, const Dim3& max) {
    if (size.x < 1 || size.y < 1 || size.z < 1 || size.x > max.x || size.y > max.y || size.z > max.z) {
      refuse(fmt::format("its {} is {}x{}x{}, and must be from 1x1x1 to {}x{}x{}", what, size.x, size.y, size.z, max.x,
                         max.y, max.z));
    }
  };
  check_size("grid", launch.grid, max_grid);
  check_size("block", launch.block, max_block);
  if (volume(launch.block) > kMaxBlockThreads) {
    refuse(fmt::format("its block has {} threads, and the limit is {}", volume(launch.block), kMaxBlockThreads));
  }
  if (launch.arguments.size() > kMaxArguments) {
    refuse(fmt::format("it has {} arguments, and the limit is {}", launch.arguments.size(), kMaxArguments));
  }
  for (const auto& argument : launch.arguments) {
    const auto* pointer = std::get_if<Pointer>(&argument);
    if (pointer != nullptr && pointer->buffer >= buffers) refuse("an argument points into no buffer");
  }
}

}  // namespace

void check_job(const Job& job) {
  for (const Buffer& buffer : job.buffers) {
    if (buffer.bytes < 0 || (!buffer.host.empty() && std::ssize(buffer.host) != buffer.bytes)) {
      throw backend::Crashed(fmt::format("`{}` has {} bytes on the device and {} on the host", buffer.name,
                                         buffer.bytes, buffer.host.size()));
    }
  }
  for (const Launch& launch : job.launches) check_launch(launch, job.buffers.size());
}

}  // namespace plumbline::gpu
