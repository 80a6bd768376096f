#include "gpu/simulator.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/failure.h"
#include "gpu/launch_limits.h"
#include "gpu/sim/scheduler.h"

namespace plumbline::gpu {
namespace {

/// Loading an undefined value is no fault, as long as it is not used. So the job runs again, in the same order and
/// with other poison: a result that changes can only have come from it.
void check_poison_is_unused(const Job& job, const sim::LoadedModule& module, const sim::Memory& first,
                            std::uint64_t seed) {
  for (const sim::Poison poison : {sim::Poison::Large, sim::Poison::Negative}) {
    sim::Memory again(job, module, poison);
    sim::run_launches(job, module, again, seed);
    for (std::size_t n = 0; n < job.buffers.size(); ++n) {
      if (job.buffers[n].host.empty() || std::ranges::equal(first.contents(n), again.contents(n))) continue;
      std::string message = fmt::format("`{}` depends on an undefined value", job.buffers[n].name);
      for (const std::string& read : first.undefined_reads()) message += "; " + read;
      throw backend::Crashed(message);
    }
  }
}

}  // namespace

Simulator::Simulator(const Module& module) : module_(std::make_shared<sim::LoadedModule>(module.source)) {}

void Simulator::run(const Job& job, std::uint64_t seed) const try {
  check_job(job);
  sim::Memory memory(job, *module_, sim::Poison::NotANumber);
  sim::run_launches(job, *module_, memory, seed);
  if (!memory.undefined_reads().empty()) check_poison_is_unused(job, *module_, memory, seed);
  for (std::size_t n = 0; n < job.buffers.size(); ++n) {
    const std::span<std::byte> host = job.buffers[n].host;
    std::copy_n(memory.contents(n).begin(), host.size(), host.begin());
  }
} catch (const backend::Crashed& fault) {
  throw backend::Crashed(std::string("simulated on the CPU: ") + fault.what());
}

std::string Simulator::parameters_of(const std::string& kernel) const { return module_->kernel(kernel).parameters; }

}  // namespace plumbline::gpu
