#pragma once

#include <numeric>

#include "gpu/job.h"

namespace plumbline::testing {

template <class T>
gpu::Buffer buffer_of(const std::string& name, std::vector<T>& values) {
  const std::span<std::byte> bytes = std::as_writable_bytes(std::span(values));
  return {name, std::ssize(bytes), bytes};
}

/// Arrays for a kernel `k(double* out, const double* in, double* scratch, long long n)`. `in` counts from 1.
struct Arrays {
  explicit Arrays(std::int64_t size) : out(size), in(size) { std::iota(in.begin(), in.end(), 1.0); }

  gpu::Job job(gpu::Dim3 grid, gpu::Dim3 block) {
    const std::int64_t n = std::ssize(out);
    return {{buffer_of("out", out), buffer_of("in", in), {"scratch", 8 * n}},
            {{"k", grid, block, {gpu::Pointer{0}, gpu::Pointer{1}, gpu::Pointer{2}, n}}}};
  }

  std::vector<double> out, in;
};

/// That kernel, with `t` the thread's number in its block and `i` in the grid. `body` starts on line 3.
inline gpu::Module kernel(const std::string& body) {
  return {
      "extern \"C\" __global__ void __launch_bounds__(2 * (64 + 64)) k(double* __restrict__ out, "
      "const double* __restrict__ in, double* scratch, long long n) {\n"
      "const int t = threadIdx.x; const long long i = blockIdx.x * (long long)blockDim.x + t;\n" +
      body + "\n}\n"};
}

}  // namespace plumbline::testing
