#pragma once

#include <functional>

namespace plumbline::backend {

using ThreadWork = std::function<void(int thread, int threads)>;

/// Runs `work` once on each of OpenMP's threads. It must not throw. Throws `Unavailable` without a compiler.
/// A process that has called this cannot fork one that calls it too.
void on_all_threads(const ThreadWork& work);

}  // namespace plumbline::backend
