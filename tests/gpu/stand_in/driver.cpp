// Stands in for the CUDA driver, with the simulator as its device. As on a real one, device addresses mean nothing to
// the host, calls need a current context, and a kernel's fault shows at the next wait and at every call after it.
#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <map>

#include "backend/compile_cache.h"
#include "backend/failure.h"
#include "gpu/driver.h"
#include "gpu/simulator.h"
#include "support/machine.h"
#include "tests/gpu/stand_in/control.h"

namespace {

using namespace plumbline;
using gpu::DeviceAddress;
using stand_in::enter;
using stand_in::setting;
using Event = std::chrono::steady_clock::time_point;

constexpr int invalid_value = 1, out_of_memory = 2, not_initialised = 3, device_unavailable = 46, invalid_context = 201,
              not_found = 500, illegal_address = 700;
constexpr int slot_shift = 40;

struct Function {
  const gpu::Simulator* simulator;
  std::string name, parameters;
};
struct Module {
  gpu::Simulator simulator;
  std::map<std::string, Function> functions;
};

struct State {
  pid_t initialised_in = 0;
  int contexts = 0, modules = 0, events = 0;
  bool current = false, kernel_faulted = false, context_lost = false;
  std::map<DeviceAddress, std::vector<std::byte>> allocations;  ///< By slot. Each starts in the middle of its own.
  DeviceAddress last_slot = 0;
} state;

DeviceAddress start_of(DeviceAddress slot) { return (2 * slot + 1) << (slot_shift - 1); }

std::string owner_file() { return environment("STAND_IN_EXCLUSIVE"); }

bool becomes_owner() {
  static const int file = open(owner_file().c_str(), O_RDWR | O_CREAT, 0600);
  return lockf(file, F_TLOCK, 0) == 0;
}

int after_init(const char* function) {
  const int result = enter(function);
  return state.initialised_in == getpid() ? result : not_initialised;
}

int in_context(const char* function) {
  if (const int result = after_init(function)) return result;
  if (!state.current) return invalid_context;
  return state.context_lost ? illegal_address : 0;
}

/// Calls `action` with the host's copy of a range of device memory.
template <class Action>
int with_range(const char* function, DeviceAddress address, std::size_t bytes, Action action) {
  if (const int result = in_context(function)) return result;
  const auto found = state.allocations.find(address >> slot_shift);
  if (found == state.allocations.end()) return invalid_value;
  const DeviceAddress offset = address - start_of(found->first);
  if (offset > found->second.size() || bytes > found->second.size() - offset) return invalid_value;
  action(found->second.data() + offset);
  return 0;
}

gpu::Job job_for(const Function& function, gpu::Dim3 grid, gpu::Dim3 block, void** arguments) {
  gpu::Job job{{}, {{function.name, grid, block}}};
  std::map<DeviceAddress, std::size_t> buffers;
  for (auto& [slot, bytes] : state.allocations) {
    buffers[slot] = job.buffers.size();
    job.buffers.push_back({"allocation", std::ssize(bytes), bytes});
  }
  for (const char kind : function.parameters) {
    const auto value = *static_cast<const DeviceAddress*>(*arguments++);
    const DeviceAddress slot = value >> slot_shift;
    if (kind == 'p' && buffers.contains(slot)) {
      job.launches[0].arguments.emplace_back(gpu::Pointer{buffers[slot], std::int64_t(value - start_of(slot))});
    } else {
      job.launches[0].arguments.emplace_back(std::int64_t(value));
    }
  }
  return job;
}

}  // namespace

extern "C" {

/// How many things have not been given back. Then the device is as new.
int stand_in_reset() {
  const int held = state.contexts + state.modules + state.events + static_cast<int>(state.allocations.size());
  state = {};
  return held;
}

int cuGetErrorName(int result, const char** name) {
  static const std::map<int, const char*> names = {{out_of_memory, "CUDA_ERROR_OUT_OF_MEMORY"},
                                                   {100, "CUDA_ERROR_NO_DEVICE"},
                                                   {not_found, "CUDA_ERROR_NOT_FOUND"},
                                                   {illegal_address, "CUDA_ERROR_ILLEGAL_ADDRESS"}};
  *name = names.contains(result) ? names.at(result) : nullptr;
  return *name == nullptr ? invalid_value : 0;
}
int cuGetErrorString(int, const char** text) { return *text = "from the stand-in", 0; }

int cuInit(unsigned) {
  if (state.initialised_in == 0) state.initialised_in = getpid();
  return after_init(__func__);
}
int cuDriverGetVersion(int* version) { return *version = setting("STAND_IN_DRIVER_VERSION", 13000), enter(__func__); }
int cuDeviceGet(int* device, int) { return *device = 0, after_init(__func__); }
int cuDeviceGetName(char* name, int length, int) {
  std::strncpy(name, "Stand-in, not a GPU", length);
  return after_init(__func__);
}
int cuDeviceGetAttribute(int* value, int attribute, int) {
  const auto capability = static_cast<int>(setting("STAND_IN_CAPABILITY", 90));
  *value = attribute == gpu::Driver::kCapabilityMajor ? capability / 10 : capability % 10;
  if (attribute == gpu::Driver::kComputeMode) *value = owner_file().empty() ? 0 : gpu::Driver::kExclusiveProcess;
  return after_init(__func__);
}

int cuDevicePrimaryCtxRetain(void** context, int) {
  if (const int result = after_init(__func__)) return result;
  if (!owner_file().empty() && !becomes_owner()) return device_unavailable;
  return *context = &state, ++state.contexts, 0;
}
int cuDevicePrimaryCtxRelease_v2(int) { return --state.contexts, after_init(__func__); }
int cuCtxSetCurrent(void* context) { return state.current = context == &state, after_init(__func__); }
int cuCtxSynchronize() {
  while (setting("STAND_IN_HANG", 0) != 0) pause();
  state.context_lost = state.kernel_faulted;
  return in_context(__func__);
}

int cuModuleLoadData(Module** module, const char* image) try {
  if (const int result = in_context(__func__)) return result;
  *module = new Module{gpu::Simulator({image})};
  return ++state.modules, 0;
} catch (const std::runtime_error&) {
  return gpu::Driver::kInvalidImage;
}
int cuModuleUnload(Module* module) { return delete module, --state.modules, in_context(__func__); }
int cuModuleGetFunction(Function** function, Module* module, const char* name) try {
  *function = &(module->functions[name] = {&module->simulator, name, module->simulator.parameters_of(name)});
  return in_context(__func__);
} catch (const backend::Refused&) {
  return not_found;
}
int cuLaunchKernel(Function* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned, void*, void** arguments, void**) try {
  if (const int result = in_context(__func__)) return result;
  function->simulator->run(job_for(*function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, arguments));
  return 0;
} catch (const backend::Crashed&) {
  return state.kernel_faulted = true, 0;
}

int cuMemAlloc_v2(DeviceAddress* address, std::size_t bytes) {
  if (const int result = in_context(__func__)) return result;
  if (bytes == 0) return invalid_value;
  std::size_t wanted = bytes;
  for (const auto& allocation : state.allocations) wanted += allocation.second.size();
  if (wanted > static_cast<std::size_t>(setting("STAND_IN_MEMORY", 1 << 30))) return out_of_memory;
  state.allocations[++state.last_slot].resize(bytes);
  return *address = start_of(state.last_slot), 0;
}
int cuMemFree_v2(DeviceAddress address) {
  const bool known = address == start_of(address >> slot_shift) && state.allocations.erase(address >> slot_shift) == 1;
  return known ? in_context(__func__) : invalid_value;
}
int cuMemsetD8_v2(DeviceAddress to, unsigned char value, std::size_t bytes) {
  return with_range(__func__, to, bytes, [&](std::byte* range) { std::memset(range, value, bytes); });
}
int cuMemcpyHtoD_v2(DeviceAddress to, const void* from, std::size_t bytes) {
  return with_range(__func__, to, bytes, [&](std::byte* range) { std::memcpy(range, from, bytes); });
}
int cuMemcpyDtoH_v2(void* to, DeviceAddress from, std::size_t bytes) {
  return with_range(__func__, from, bytes, [&](std::byte* range) { std::memcpy(to, range, bytes); });
}
int cuMemcpyDtoD_v2(DeviceAddress to, DeviceAddress from, std::size_t bytes) {
  const std::byte* source = nullptr;
  if (const int result = with_range(__func__, from, bytes, [&](std::byte* range) { source = range; })) return result;
  return with_range(__func__, to, bytes, [&](std::byte* range) { std::memcpy(range, source, bytes); });
}

int cuEventCreate(Event** event, unsigned) {
  if (const int result = in_context(__func__)) return result;
  return *event = new Event, ++state.events, 0;
}
int cuEventDestroy_v2(Event* event) { return delete event, --state.events, in_context(__func__); }
int cuEventRecord(Event* event, void*) { return *event = Event::clock::now(), in_context(__func__); }
int cuEventElapsedTime(float* milliseconds, Event* start, Event* end) {
  *milliseconds = std::chrono::duration<float, std::milli>(*end - *start).count();
  return in_context(__func__);
}
}
