#include "bench/triad.h"

#include <sys/mman.h>

#include <cstring>

#include "backend/shared_object.h"
#include "backend/threads.h"
#include "backend/worker.h"
#include "bench/measure.h"

namespace plumbline::bench {
namespace {

constexpr std::int64_t kLength = 1 << 24, kRuns = 7;

/// Built for this machine, as the stencils are. It goes a line at a time.
constexpr const char* kSource = R"(
typedef double line __attribute__((vector_size(64)));
typedef long long part __attribute__((vector_size(__BIGGEST_ALIGNMENT__), may_alias));
extern "C" void plain(line* a, const line* b, const line* c, long long first, long long last) {
  for (long long n = first; n < last; ++n) a[n] = b[n] + 3.0 * c[n];
}
extern "C" void streaming(line* a, const line* b, const line* c, long long first, long long last) {
#ifdef __AVX__
  for (long long n = first; n < last; ++n) {
    const line sum = b[n] + 3.0 * c[n];
    for (unsigned p = 0; p < sizeof(line) / sizeof(part); ++p)
      asm("vmovntdq %1, %0" : "=m"(((part*)(a + n))[p]) : "v"(((const part*)&sum)[p]));
  }
  asm volatile("sfence" ::: "memory");
#else
  plain(a, b, c, first, last);
#endif
})";
using Loop = void(double* a, const double* b, const double* c, std::int64_t first_line, std::int64_t last_line);

Triad run_triad() {
  constexpr std::int64_t kLines = kLength / 8, kBytes = 3 * kLength * sizeof(double);
  const backend::SharedObject code({kSource, {"-O3", "-march=native", "-w"}, {}});
  void* memory = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, kBytes, MADV_HUGEPAGE);
  auto* const a = static_cast<double*>(memory);

  Triad best;
  const auto pass = [&](Loop* loop, int first, int second, int third) {
    backend::on_all_threads([&](int thread, int threads) {
      loop(a + first * kLength, a + second * kLength, a + third * kLength, kLines * thread / threads,
           kLines * (thread + 1) / threads);
      if (thread == 0) best.threads = threads;
    });
  };
  for (const char* name : {"plain", "streaming"}) {
    auto* const loop = reinterpret_cast<Loop*>(code.symbol(name));
    for (const int array : {0, 1, 2}) pass(loop, array, array, array);  // Each thread first touches its own pages.
    std::vector<double> seconds;
    while (seconds.size() < kRuns) seconds.push_back(seconds_for([&] { pass(loop, 0, 1, 2); }));
    best.bytes_per_second = std::max(best.bytes_per_second, kBytes / median(seconds));
  }
  return best;
}

}  // namespace

std::optional<Triad> measure_triad() {
  Triad triad;
  const auto work = [&](const backend::Reply& reply) {
    triad = run_triad();
    reply(std::string(reinterpret_cast<const char*>(&triad), sizeof triad));
  };
  const backend::WorkerRun run = backend::run_in_worker(work, backend::kDefaultTimeout);
  if (run.failure) return std::nullopt;
  std::memcpy(&triad, run.replies.front().data(), sizeof triad);
  return triad;
}

}  // namespace plumbline::bench
