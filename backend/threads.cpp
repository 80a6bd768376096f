#include "backend/threads.h"

#include <cstdlib>

#include "backend/shared_object.h"
#include "support/machine.h"

namespace plumbline::backend {
namespace {

constexpr const char* kTeam = R"(
extern "C" int omp_get_num_threads(), omp_get_thread_num();
extern "C" void team(void (*member)(const void*, int, int), const void* work) {
#pragma omp parallel
  member(work, omp_get_thread_num(), omp_get_num_threads());
})";
using Team = void(void (*member)(const void*, int, int), const void* work);

/// OpenMP is loaded, not linked, because it reads its settings as it loads. Left alone, a thread spins for milliseconds
/// at each barrier; on a busy machine a sweep by levels then takes long enough to be judged `timed-out`.
SharedObject load_team() {
  if (!std::getenv("OMP_WAIT_POLICY")) setenv("GOMP_SPINCOUNT", "1000", 0);
  setenv("OMP_NUM_THREADS", std::to_string(usable_cpus()).c_str(), 0);  // It knows of no quota.
  return SharedObject({kTeam, {"-O1", "-fopenmp"}, {}});
}

}  // namespace

void on_all_threads(const ThreadWork& work) {
  static auto* const code = new SharedObject(load_team());  // The threads outlive static destructors.
  static auto* const team = reinterpret_cast<Team*>(code->symbol("team"));
  team([](const void* erased, int thread, int threads) { (*static_cast<const ThreadWork*>(erased))(thread, threads); },
       &work);
}

}  // namespace plumbline::backend
