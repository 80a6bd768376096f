#include "gpu/device.h"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/context.h"
#include "gpu/launch_limits.h"

namespace plumbline::gpu {
namespace {

constexpr std::size_t guard_bytes = 64 << 10;
constexpr std::size_t allocation_alignment = 256;
// As floats, the first is huge and the second NaN, so that reading either spoils a result.
constexpr unsigned char guard_fill = 0xfb, scratch_fill = 0xff;

/// A buffer on the device, between its guard zones.
struct Placed {
  DeviceAddress start = 0;
  std::size_t before = 0, after = 0;
};

Placed place(const Context& context, Resources& resources, const Buffer& buffer, bool guards) {
  const Driver& driver = context.driver;
  const std::size_t guard = guards ? guard_bytes : 0, bytes = buffer.bytes;
  // The caller has aligned its rows, which coalesced access needs on the device too.
  const std::size_t before = guard + reinterpret_cast<std::size_t>(buffer.host.data()) % allocation_alignment;
  const std::size_t total = std::max<std::size_t>(before + bytes + guard, 1);
  const std::string name = fmt::format("`{}`", buffer.name);
  const Placed placed{resources.allocate(total, name) + before, before, guard};

  if (before > 0) context.check(driver.fill(placed.start - before, guard_fill, before), "guarding " + name);
  if (guard > 0) context.check(driver.fill(placed.start + bytes, guard_fill, guard), "guarding " + name);
  if (!buffer.host.empty()) {
    context.check(driver.upload(placed.start, buffer.host.data(), bytes), "copying " + name + " to the device");
  } else if (bytes > 0) {
    context.check(driver.fill(placed.start, scratch_fill, bytes), "poisoning " + name);
  }
  return placed;
}

void check_guard(const Context& context, const Buffer& buffer, const Placed& placed, std::int64_t offset,
                 std::size_t bytes) {
  if (bytes == 0) return;
  std::vector<unsigned char> zone(bytes);
  context.check(context.driver.download(zone.data(), placed.start + offset, bytes),
                fmt::format("copying a guard zone of `{}` back", buffer.name));
  const auto changed = std::find_if(zone.begin(), zone.end(), [](unsigned char byte) { return byte != guard_fill; });
  if (changed == zone.end()) return;
  throw backend::Crashed(fmt::format("a kernel wrote out of range: byte {} of `{}`, which has {}",
                                     offset + (changed - zone.begin()), buffer.name, buffer.bytes));
}

void enqueue(const Context& context, void* function, const Launch& launch, const std::vector<Placed>& buffers) {
  std::vector<DeviceAddress> values;
  for (const auto& argument : launch.arguments) {
    const auto* pointer = std::get_if<Pointer>(&argument);
    values.push_back(pointer != nullptr ? buffers[pointer->buffer].start + pointer->byte_offset
                                        : std::get<std::int64_t>(argument));
  }
  std::vector<void*> arguments;
  for (DeviceAddress& value : values) arguments.push_back(&value);
  const Dim3 &grid = launch.grid, &block = launch.block;
  context.check(context.driver.launch(function, grid.x, grid.y, grid.z, block.x, block.y, block.z, 0, nullptr,
                                      arguments.data(), nullptr),
                fmt::format("launching `{}`", launch.kernel));
}

}  // namespace

double DeviceModule::run(const Job& job, const RunOptions& options) const {
  const Context& context = *context_;
  const Driver& driver = context.driver;
  check_job(job);
  std::vector<void*> functions;
  for (const Launch& launch : job.launches) {
    context.check(driver.get_function(&functions.emplace_back(), module_.get(), launch.kernel.c_str()),
                  fmt::format("finding `{}`", launch.kernel));
  }
  Resources resources(context);
  std::vector<Placed> placed;
  for (const Buffer& buffer : job.buffers) placed.push_back(place(context, resources, buffer, options.guards));

  const auto launch_all = [&] {
    for (std::size_t n = 0; n < job.launches.size(); ++n) {
      enqueue(context, functions[n], job.launches[n], placed);
      if (options.wait_for_each)
        context.check(driver.synchronize(), fmt::format("running `{}`", job.launches[n].kernel));
    }
  };
  const double seconds = resources.time(launch_all, "running the kernels");

  for (std::size_t n = 0; n < job.buffers.size(); ++n) {
    const Buffer& buffer = job.buffers[n];
    check_guard(context, buffer, placed[n], -static_cast<std::int64_t>(placed[n].before), placed[n].before);
    check_guard(context, buffer, placed[n], buffer.bytes, placed[n].after);
    if (buffer.host.empty()) continue;
    context.check(driver.download(buffer.host.data(), placed[n].start, buffer.host.size()),
                  fmt::format("copying `{}` back", buffer.name));
  }
  resources.release();
  return seconds;
}

Device::Device(const std::function<void()>& on_wait) : context_(std::make_shared<Context>(on_wait)) {}

std::string Device::description() const {
  context_->nvrtc->try_out();
  return fmt::format("{} (sm_{}), driver for CUDA {}, NVRTC {}", context_->name, context_->capability,
                     version_text(context_->driver_version), version_text(context_->nvrtc->version()));
}

DeviceModule Device::load(const Module& module) const {
  const std::string image = context_->nvrtc->compile(module, context_->architecture);
  void* handle = nullptr;
  const int result = context_->driver.load_module(&handle, image.c_str());
  if (result == Driver::kNoBinaryForGpu || result == Driver::kJitCompilerNotFound ||
      result == Driver::kUnsupportedPtxVersion) {
    context_->check<backend::Unavailable>(result, "the driver does not match the CUDA toolkit: loading the kernels");
  }
  if (result == Driver::kInvalidImage || result == Driver::kInvalidPtx) {
    context_->check<backend::Refused>(result, "loading the kernels");
  }
  context_->check(result, "loading the kernels");

  DeviceModule loaded;
  loaded.context_ = context_;
  loaded.module_ = {handle, [context = context_](void* module) { context->driver.unload_module(module); }};
  return loaded;
}

double Device::time_copy(std::int64_t bytes) const {
  const Driver& driver = context_->driver;
  Resources resources(*context_);
  const DeviceAddress from = resources.allocate(bytes, "a copy"), to = resources.allocate(bytes, "a copy");
  const auto copy = [&] { context_->check(driver.copy(to, from, bytes), "copying within the device"); };
  copy();  // The first touch of new memory is slower.
  const double seconds = resources.time(copy, "copying within the device");
  resources.release();
  return seconds;
}

}  // namespace plumbline::gpu
