#include "verify/bench.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cstring>
#include <set>

#include "cpu/threads.h"

namespace plumbline::verify {
namespace {

/// With the threads that the `cpu` backend has.
void copy_in_parallel(const std::vector<char>& from, std::vector<char>& to) {
  cpu::on_all_threads([&](int thread, int threads) {
    const std::size_t first = from.size() * thread / threads, last = from.size() * (thread + 1) / threads;
    std::memcpy(to.data() + first, from.data() + first, last - first);
  });
}

double seconds_for(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return Seconds(std::chrono::steady_clock::now() - start).count();
}

Timers timers_for(const Target& target, const ir::Program& program) {
  const bool unit_stride = has_unit_stride(target.layout);
  if (const auto* own = dynamic_cast<const SelfTimed*>(target.backend.get())) {
    return own->timers(program, target.settings, unit_stride);
  }
  const Compiled compiled = target.backend->compile(program, target.settings, unit_stride);
  return {[=](const ir::Frame& frame) { return seconds_for([&] { compiled(frame); }); },
          [](std::int64_t bytes) {
            std::vector<char> from(bytes, 1), to(bytes, 0);
            return seconds_for([&] { copy_in_parallel(from, to); });
          }};
}

std::size_t fingerprint(const ir::Frame& frame) {
  std::size_t hash = 0;
  for (const ir::View& view : frame.views) {
    const std::string_view bytes(reinterpret_cast<const char*>(view.memory.data()), view.memory.size());
    boost::hash_combine(hash, std::hash<std::string_view>()(bytes));
  }
  return hash;
}

struct Sample {
  double seconds = 0, copy_seconds = 0;
};

}  // namespace

std::int64_t bytes_of_fields(const ir::Program& program, const ir::Index3& domain) {
  const std::vector<std::optional<ir::Halo>> halos = ir::compute_halos(program);
  std::int64_t total = 0;
  for (std::size_t id = 0; id < halos.size(); ++id) {
    const ir::Field& field = program.fields[id];
    if (!halos[id] || field.role != ir::Role::Field) continue;
    std::int64_t bytes = ir::size_of(field.type) * (field.axes.i ? domain.i : 1) * (field.axes.j ? domain.j : 1) *
                         (field.axes.k ? domain.k : 1);
    for (const std::int64_t length : field.data_dims) bytes *= length;
    total += bytes;
  }
  return total;
}

// Judging takes far longer than a run, so only results not seen before are judged: a worker stops at such a result and
// leaves it in the frame, and the next one carries on.
Measurement measure(const Target& target, const ir::Program& program, const ir::Call& call, Judge& judge,
                    std::int64_t repeats, const VerifyOptions& options) {
  Measurement measured{{Verdict::Identical}, bytes_of_fields(program, call.domain)};
  SharedFrame shared(program, call, target.layout);
  std::set<std::size_t> judged;

  const auto work = [&](const Reply& reply) {
    const Timers timers = timers_for(target, program);
    shared.reset();
    (void)timers.run(shared.frame());
    (void)timers.copy(1);  // Starts its threads, which a small run may not have done.
    for (auto done = std::ssize(measured.seconds); done < repeats; ++done) {
      shared.reset();
      const Sample sample{timers.run(shared.frame()), timers.copy(std::max<std::int64_t>(measured.bytes / 2, 1))};
      reply(std::string(reinterpret_cast<const char*>(&sample), sizeof sample));
      if (!judged.contains(fingerprint(shared.frame())) || !shared.trespasses().empty()) return;
    }
  };

  while (std::ssize(measured.seconds) < repeats) {
    const WorkerRun run = run_in_worker(work, options.timeout);
    for (const std::string& bytes : run.replies) {
      Sample sample;
      std::memcpy(&sample, bytes.data(), sizeof sample);
      measured.seconds.push_back(sample.seconds);
      measured.copy_seconds.push_back(sample.copy_seconds);
    }
    Execution execution{run.failure};
    if (!run.failure) {
      execution.trespasses = shared.trespasses();
      if (!judged.insert(fingerprint(shared.frame())).second && execution.trespasses.empty()) continue;
      execution.arrays = shared.arrays();
    }
    const Result result = judge_execution(judge, execution, {target.model, options.max_width});
    if (result.verdict > Verdict::Undecided) return {result, measured.bytes};
    if (result.verdict >= measured.result.verdict) measured.result = result;
  }
  return measured;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace plumbline::verify
