#include "gpu/context.h"

#include <fmt/format.h>

#include "gpu/turns.h"

namespace plumbline::gpu {

Context::Context(const std::function<void()>& on_wait) {
  const auto need = [&](int result, const char* call) {
    check<backend::Unavailable>(result, fmt::format("no GPU can be used: {}", call));
  };
  need(driver.init(0), "cuInit");
  need(driver.version(&driver_version), "cuDriverGetVersion");
  need(driver.get_device(&device, 0), "cuDeviceGet");
  char text[256] = {};
  need(driver.device_name(text, sizeof text - 1, device), "cuDeviceGetName");
  name = text;
  int major = 0, minor = 0;
  need(driver.device_attribute(&major, Driver::kCapabilityMajor, device), "cuDeviceGetAttribute");
  need(driver.device_attribute(&minor, Driver::kCapabilityMinor, device), "cuDeviceGetAttribute");
  capability = 10 * major + minor;
  if (capability < 70) {
    throw backend::Unavailable(
        fmt::format("{} is sm_{}, and the generated code needs sm_70 or later", name, capability));
  }

  architecture = nvrtc.emplace().architecture_for(capability);
  if (nvrtc->version() / 1000 > driver_version / 1000) {
    throw backend::Unavailable(
        fmt::format("the driver supports CUDA {} and NVRTC is {}; update the driver, or set "
                    "CUDA_HOME to an older toolkit",
                    version_text(driver_version), version_text(nvrtc->version())));
  }

  void* context = nullptr;
  const auto retain = [&] { return driver.retain_context(&context, device); };
  int mode = 0;
  need(driver.device_attribute(&mode, Driver::kComputeMode, device), "cuDeviceGetAttribute");
  if (mode == Driver::kExclusiveProcess) {
    need(retain_in_turn(retain, on_wait), "it is in exclusive mode, perhaps held by another program, and opening it");
  } else {
    need(retain(), "cuDevicePrimaryCtxRetain");
  }
  const int result = driver.set_context(context);
  if (result != 0) driver.release_context(device);
  need(result, "cuCtxSetCurrent");
}

Context::~Context() { driver.release_context(device); }

std::string Context::explain(int result) const {
  const char *error = nullptr, *text = nullptr;
  if (driver.error_name(result, &error) != 0 || driver.error_string(result, &text) != 0) {
    return fmt::format("CUDA error {}", result);
  }
  return fmt::format("{} ({})", error, text);
}

Resources::~Resources() {
  for (const auto& give_back : releases_) give_back();
}

DeviceAddress Resources::allocate(std::size_t bytes, const std::string& purpose) {
  DeviceAddress address = 0;
  context_.check(context_.driver.allocate(&address, bytes), fmt::format("allocating {} bytes for {}", bytes, purpose));
  releases_.emplace_back([this, address] { return context_.driver.free(address); });
  return address;
}

void* Resources::create_event() {
  void* event = nullptr;
  context_.check(context_.driver.create_event(&event, 0), "creating an event");
  releases_.emplace_back([this, event] { return context_.driver.destroy_event(event); });
  return event;
}

double Resources::time(const std::function<void()>& enqueue, const std::string& doing) {
  const Driver& driver = context_.driver;
  void* start = create_event();
  void* end = create_event();
  context_.check(driver.record_event(start, nullptr), "recording an event");
  enqueue();
  context_.check(driver.record_event(end, nullptr), doing);
  context_.check(driver.synchronize(), doing);
  float milliseconds = 0;
  context_.check(driver.elapsed_time(&milliseconds, start, end), "reading the time");
  return milliseconds / 1e3;
}

void Resources::release() {
  while (!releases_.empty()) {
    const int result = releases_.back()();
    releases_.pop_back();
    context_.check(result, "giving memory and events back");
  }
}

}  // namespace plumbline::gpu
