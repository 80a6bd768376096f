// Times a compiler that is linked into Plumbline.
#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cstring>
#include <set>

#include "backend/compile_cache.h"
#include "backend/in_process.h"
#include "backend/threads.h"
#include "backend/worker.h"

namespace plumbline::backend {
namespace {

constexpr std::size_t kFillerBytes = 128 << 20;

/// With the threads that the `cpu` backend has.
void copy_in_parallel(const std::vector<char>& from, std::vector<char>& to) {
  on_all_threads([&](int thread, int threads) {
    const std::size_t first = from.size() * thread / threads, last = from.size() * (thread + 1) / threads;
    std::memcpy(to.data() + first, from.data() + first, last - first);
  });
}

/// Fresh inputs lie in the caches, where they would speed up a small run and slow a large one, which must write them
/// back. Reading something larger leaves every run the same start.
void empty_caches() {
  static const std::vector<char> filler(kFillerBytes, 1);
  const volatile char* const bytes = filler.data();
  for (std::size_t at = 0; at < kFillerBytes; at += 64) (void)bytes[at];
}

std::size_t fingerprint(const ir::Frame& frame) {
  std::size_t hash = 0;
  for (const ir::View& view : frame.views) boost::hash_combine(hash, hash_of(view.memory));
  return hash;
}

/// A worker's reply.
struct Sample {
  double seconds = 0, copy_seconds = 0, first_result_seconds = 0;
  bool left_in_frame = false;
};

/// Judging takes far longer than a run, so a worker stops at a result that it has not
/// seen before and leaves it in the shared frame.
class Runs {
 public:
  Runs(const InProcessBackend& compiler, const Target& target, const ir::Program& program, const ir::Call& call)
      : compiler_(compiler), target_(target), program_(program), call_(call), shared_(program, call, target.layout) {}

  TimedRuns time(std::int64_t repeats, Seconds timeout) {
    const WorkerRun run = run_in_worker([&](const Reply& reply) { work(repeats, reply); }, timeout);
    TimedRuns timed;
    Sample sample;
    for (const std::string& bytes : run.replies) {
      std::memcpy(&sample, bytes.data(), sizeof sample);
      timed.seconds.push_back(sample.seconds);
      timed.copy_seconds.push_back(sample.copy_seconds);
      timed.first_result_seconds = sample.first_result_seconds;
    }
    if (run.failure) return {Execution{run.failure}};
    if (sample.left_in_frame) {
      timed.execution = {{}, shared_.arrays(), shared_.trespasses()};
      seen_.insert(fingerprint(shared_.frame()));
      shared_.reset();
    }
    return timed;
  }

 private:
  void work(std::int64_t repeats, const Reply& reply) {
    setenv("PLUMBLINE_CACHE", cache_.path().c_str(), 1);
    SharedFrame own(program_, call_, target_.layout, SharedFrame::Sharing::Private);
    Timers timers;
    const double first = seconds_for([&] {
      timers = compiler_.timers(program_, target_.settings, has_unit_stride(target_.layout));
      timers.run(own.frame());
    });
    (void)timers.copy(1);  // Starts its threads, which a small run may not have done.
    const std::int64_t half = std::max<std::int64_t>(ir::bytes_of_fields(program_, call_.domain) / 2, 1);
    for (Sample sample; repeats > 0 && !sample.left_in_frame; --repeats) {
      own.assign(shared_);
      empty_caches();
      sample = {timers.run(own.frame()), timers.copy(half), first};
      sample.left_in_frame = !seen_.contains(fingerprint(own.frame())) || !own.trespasses().empty();
      if (sample.left_in_frame) shared_.assign(own);
      reply(std::string(reinterpret_cast<const char*>(&sample), sizeof sample));
    }
  }

  const InProcessBackend& compiler_;
  const Target& target_;
  const ir::Program& program_;
  const ir::Call& call_;
  SharedFrame shared_;
  ScratchFolder cache_;  ///< It starts empty, so the first worker's first result is a cold one.
  std::set<std::size_t> seen_;
};

}  // namespace

Timers InProcessBackend::timers(const ir::Program& program, const Settings& settings, bool unit_stride) const {
  const Compiled compiled = compile(program, settings, unit_stride);
  return {[=](const ir::Frame& frame) { return seconds_for([&] { compiled(frame); }); },
          [](std::int64_t bytes) {
            std::vector<char> from(bytes, 1), to(bytes, 0);
            return seconds_for([&] { copy_in_parallel(from, to); });
          }};
}

Timer InProcessBackend::timer(const Target& target, const ir::Program& program, const ir::Call& call) const {
  return std::bind_front(&Runs::time, std::make_shared<Runs>(*this, target, program, call));
}

}  // namespace plumbline::backend
