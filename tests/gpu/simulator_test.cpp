#include "gpu/simulator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "backend/failure.h"
#include "tests/gpu/environment.h"
#include "tests/gpu/jobs.h"

namespace plumbline::gpu {
namespace {

using testing::Arrays;
using testing::kernel;
using testing::message_of;

/// What a correct kernel leaves in `out`, on blocks of 64 threads.
std::vector<double> result_of(const std::string& body, std::int64_t n = 128, std::uint64_t seed = 0) {
  Arrays arrays(n);
  Simulator(kernel(body)).run(arrays.job({(n + 63) / 64}, {64}), seed);
  return arrays.out;
}

/// The fault must show in every order of threads and blocks.
void expect_fault(const std::string& body, const std::vector<std::string>& parts, std::int64_t n = 128) {
  const Simulator simulator(kernel(body));
  for (int seed = 0; seed < 20; ++seed) {
    Arrays arrays(n);
    const std::string message =
        message_of<backend::Crashed>([&] { simulator.run(arrays.job({(n + 63) / 64}, {64}), seed); });
    EXPECT_CONTAINS(message, "simulated on the CPU: ");
    for (const std::string& part : parts) EXPECT_CONTAINS(message, part);
  }
}

TEST(Simulator, CatchesAMissingBarrier) {
  const auto reverse = [](const std::string& barrier) {
    return "__shared__ double tile[64]; tile[t] = in[i];" + barrier + "out[i] = tile[63 - t];";
  };
  EXPECT_EQ(result_of(reverse("__syncthreads();"))[64], 128);
  expect_fault(reverse(""), {"of shared `tile`", "no barrier between them"});
}

TEST(Simulator, CatchesAMissingBarrierBeforeATileIsReused) {
  const auto loop = [](const std::string& barrier) {
    return "__shared__ double tile[64]; for (int k = 1; k < 3; ++k) { tile[t] = k * in[i]; __syncthreads();"
           "out[i] += tile[63 - t];" +
           barrier + "}";
  };
  EXPECT_EQ(result_of(loop("__syncthreads();"))[0], 3 * 64);
  expect_fault(loop(""), {"no barrier between them"});
}

TEST(Simulator, CatchesATileOneCellShort) {
  const auto difference = [](const std::string& tile) {
    return tile + "\ntile[t] = in[i]; if (t == 63) tile[64] = 0; __syncthreads(); out[i] = tile[t + 1] - tile[t];";
  };
  EXPECT_EQ(result_of(difference("__shared__ double tile[65];"))[5], 1);
  expect_fault(difference("__shared__ double tile[64];"), {"thread (63, 0, 0)", "out of range on line 4: 64 in"});
  expect_fault(difference("__shared__ double cells[64], next[64]; double* tile = cells; next[t] = 0;"),
               {"writes out of range: element 64 of shared `cells`, which has 64"});
}

TEST(Simulator, CatchesARowOneCellShortAndAnOverrunLocalArray) {
  expect_fault("__shared__ double tile[3][64]; tile[0][t + 1] = 1;", {"out of range on line 3: 64 in"});
  expect_fault("double local[3] = {}; out[i] = local[t % 4];", {"out of range on line 3: 3 in"});
}

TEST(Simulator, CatchesAMissingEdgeGuard) {
  EXPECT_EQ(result_of("if (i < n) out[i] = 2 * in[i];", 127)[126], 254);
  expect_fault("out[i] = 2;", {"thread (63, 0, 0) of block (1, 0, 0) writes out of range: element 127 of `out`"}, 127);
  expect_fault("out[i] = in[i - 1];", {"reads out of range: element -1 of `in`, which has 128"});
  expect_fault("out[i] = in[i + (1LL << 50)];", {"reads out of range, far from any array"});
}

TEST(Simulator, CatchesARaceBetweenBlocks) {
  expect_fault("scratch[i] = in[i]; __syncthreads(); out[i] = scratch[n - 1 - i];", {"a race between blocks"});
  expect_fault("if (t == 0) out[0] += in[i];", {"element 0 of `out`", "a race between blocks"});
  expect_fault("if (t == 0) out[0] = in[i];", {"gives another value", "a race between blocks"});

  Arrays arrays(128);
  Job job = arrays.job({2}, {64});
  job.launches.push_back(job.launches[0]);
  job.launches[0].arguments[3] = 0;
  Simulator(kernel("if (n == 0) scratch[i] = in[i]; else out[i] = scratch[n - 1 - i];")).run(job);
  EXPECT_EQ(arrays.out[0], 128);
}

TEST(Simulator, LetsThreadsStoreTheSameValue) {
  EXPECT_EQ(result_of("scratch[t] = in[t]; __syncthreads(); out[i] = scratch[63 - t];")[64], 64);
  expect_fault("scratch[0] = 1; if (i == 70) scratch[0] = 2;", {"gives another value"});
}

TEST(Simulator, CatchesAFlatFieldIndexedWithAThreeDimensionalStride) {
  const auto run = [](const std::string& index) {
    Arrays arrays(8 * 4 * 3);
    arrays.in.resize(8 * 4);
    Simulator(kernel("const int j = threadIdx.y, k = blockIdx.z; out[t + 8 * j + 32 * k] = in[" + index + "];"))
        .run(arrays.job({1, 1, 3}, {8, 4}));
    return arrays.out;
  };
  EXPECT_EQ(run("t + 8 * j")[95], 32);
  EXPECT_CONTAINS(message_of<backend::Crashed>([&] { run("t + 8 * j + 32 * k"); }), "of `in`, which has 32");
}

TEST(Simulator, CatchesAReadOfUninitialisedSharedMemory) {
  const auto use = [](const std::string& value) {
    return "__shared__ double tile[65]; tile[t] = in[i]; __syncthreads(); const double next = tile[t + 1];"
           "out[i] = " +
           value + ";";
  };
  EXPECT_EQ(result_of(use("t < 63 ? next : -1"))[63], -1);
  for (const char* value : {"next", "fmax(next, 1.0)", "fmin(next, 1.0)", "next > 0 ? 1 : 2"}) {
    expect_fault(use(value), {"`out` depends on an undefined value", "uninitialised element 64 of shared `tile`"});
  }
}

TEST(Simulator, ForgetsSharedMemoryBetweenBlocksAndPoisonsScratch) {
  expect_fault("__shared__ bool set; if (i == 0) set = true; __syncthreads(); out[i] = set;", {"shared `set`"});
  expect_fault("out[i] = scratch[i];", {"uninitialised", "of `scratch`"});
}

TEST(Simulator, CatchesADivergentBarrierOrShuffle) {
  expect_fault("if (i >= n) return; __syncthreads();", {"divergent barrier on line 3", "has finished"}, 100);
  expect_fault("if (t < 32) __syncthreads();\nelse __syncthreads();", {"thread (32, 0, 0) waits on line 4"});
  expect_fault("if (t != 5) out[i] = __shfl_down_sync(~0u, 1.0, 1); __syncthreads();", {"divergent shuffle", "lane 5"});
  expect_fault("out[i] = __shfl_down_sync(0xffffu, 1.0, 1);", {"must name its own lane"});
  expect_fault("if (t < 16) out[i] = __shfl_down_sync(0xffffu, 1.0, 1);", {"takes no part in the shuffle on line 3"});
}

TEST(Simulator, ShufflesEachTypeWithinItsWarp) {
  const std::vector<double> out = result_of(R"(
    double sum = in[i];
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    const double next = __shfl_down_sync(~0u, t, 1) + __shfl_down_sync(~0u, 0.5f * t, 1) + __shfl_down_sync(~0u, i, 1, 8);
    out[i] = t % 32 == 0 ? sum : next;)");
  EXPECT_EQ(out[0], 32 * 33 / 2);
  EXPECT_EQ(out[32], 32 * 32 + 32 * 33 / 2);
  EXPECT_EQ(out[1], 2 + 1 + 2);
  EXPECT_EQ(out[7], 8 + 4 + 7);
  EXPECT_EQ(out[31], 31 + 15.5 + 31);
}

TEST(Simulator, AtomicsRaceOnlyWithPlainAccesses) {
  EXPECT_EQ(result_of("atomicAdd(out, in[i]);")[0], 128 * 129 / 2);
  expect_fault("atomicAdd(out, 1.0); if (i == 0) out[1] = out[0];", {"a race"});
  expect_fault("if (i == 0) out[0] = 0; __syncthreads(); atomicAdd(out, 1.0);", {"a race between blocks"});
}

TEST(Simulator, TheSeedDecidesTheOrder) {
  const std::string tickets = "const double ticket = atomicAdd(out, 1.0); if (i > 0) out[i] = ticket;";
  const std::vector<double> first = result_of(tickets, 256, 1);
  EXPECT_EQ(result_of(tickets, 256, 1), first);
  EXPECT_NE(result_of(tickets, 256, 2), first);
  EXPECT_FALSE(std::is_sorted(first.begin() + 1, first.begin() + 64));
}

TEST(Simulator, ChecksAccessesOfMixedSizes) {
  EXPECT_EQ(result_of("scratch[i] = 0; __syncthreads(); ((char*)scratch)[blockIdx.x * 512 + t] = 1; out[i] = 1;")[0],
            1);
  expect_fault("((char*)out)[t] = 1; scratch[i] = out[0];", {"a race"});
  expect_fault("out[i] = *(const double*)((const char*)in + 4);", {"misaligned"});
}

TEST(Simulator, RefusesWhatADeviceWould) {
  const Simulator simulator(kernel("__shared__ double a[4096], b[2049]; a[t] = 0; if (n == 1) b[t] = 0;"));
  const auto refusal = [&](Dim3 grid, Dim3 block, int n = 2) {
    return message_of<backend::Crashed>([&] { simulator.run(Arrays(n).job(grid, block)); });
  };
  EXPECT_EQ(refusal({1}, {256}), "nothing was thrown");
  EXPECT_CONTAINS(refusal({1}, {257}), "__launch_bounds__ allow 256");
  EXPECT_CONTAINS(refusal({1}, {32, 33}), "1056 threads");
  EXPECT_CONTAINS(refusal({1}, {1, 1, 65}), "block is 1x1x65");
  EXPECT_CONTAINS(refusal({1, 65536}, {1}), "grid is 1x65536x1");
  EXPECT_CONTAINS(refusal({0}, {1}), "grid is 0x1x1");
  EXPECT_CONTAINS(refusal({1}, {1}, 1), "shared memory to 49160 bytes");

  Arrays arrays(1);
  Job job = arrays.job({1}, {1});
  job.launches[0].arguments.pop_back();
  EXPECT_CONTAINS(message_of<backend::Crashed>([&] { simulator.run(job); }), "`pppi` and was given `ppp`");
}

TEST(Simulator, RunsTemplatesTablesAndMaths) {
  Module module = kernel(R"(
    static const double table[] = {3, 4};
    const double values[] = {total(1.0f), pick(table, t), cbrt(27.0), sqrtf(2.0f), __int_as_float(0x3fc00000), (double)isnan(in[0])};
    if (t < 6) out[t] = values[t];)");
  module.source = R"(
    // __global__ in a comment
    static __device__ inline double pick(const double* from, int n) { return from[n % 2]; }
    template <class T> static __device__ inline T total(T value) {
      __shared__ T parts[64];
      parts[threadIdx.x] = value;
      __syncthreads();
      for (int n = 1; n < 64; ++n) value += parts[n];
      return value;
    })" + module.source;
  Arrays arrays(6);
  Simulator(module).run(arrays.job({1}, {64}));
  EXPECT_EQ(arrays.out, (std::vector<double>{64, 4, 3, std::sqrt(2.0f), 1.5, 0}));
}

TEST(Simulator, NamesTheLineOfACompileError) {
  EXPECT_CONTAINS(message_of<backend::Refused>([] { Simulator{kernel("out[i] = missing;")}; }), "generated.cu:3:");
}

}  // namespace
}  // namespace plumbline::gpu
