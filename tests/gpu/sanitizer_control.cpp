// Runs a faulty kernel in a worker process, as a backend would. If compute-sanitizer does not see this fault, its
// silence on our kernels means nothing.
#include <cstdio>

#include "backend/backend.h"
#include "backend/worker.h"
#include "gpu/device.h"
#include "tests/gpu/jobs.h"

int main(int count, char** words) {
  using namespace plumbline;
  const std::string tool = count == 2 ? words[1] : "";
  if (tool != "memcheck" && tool != "racecheck") {
    std::fputs("usage: sanitizer-control memcheck|racecheck\n", stderr);
    return 2;
  }
  const char* body = tool == "memcheck" ? "out[i + 1] = in[i];"
                                        : "__shared__ double tile[128]; tile[t] = in[i]; out[i] = tile[127 - t];";
  const auto work = [&](const backend::Reply&) {
    testing::Arrays arrays(128);
    gpu::Device().load(testing::kernel(body)).run(arrays.job({1}, {128}), {.guards = false});
  };
  const backend::WorkerRun run = backend::run_in_worker(work, backend::kDefaultTimeout);
  if (run.failure) std::puts(run.failure->message.c_str());
  return 0;
}
