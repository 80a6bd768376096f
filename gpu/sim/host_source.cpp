#include "gpu/sim/host_source.h"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <sstream>

#include "gpu/launch_limits.h"
#include "gpu/sim/runtime.h"

namespace plumbline::gpu::sim {
namespace {

constexpr std::string_view hooks = R"(
#define PL_UNCHECKED __attribute__((no_sanitize("thread")))
#define PL_EXPORT extern "C" __attribute__((visibility("default")))
#define PL_CALL(hook, ...) plumbline_runtime.hook(plumbline_runtime.context, __VA_ARGS__)
PL_EXPORT plumbline_sim::Runtime plumbline_runtime;
plumbline_sim::Runtime plumbline_runtime = {{1, 1, 1}};

#define PL_HOOK(name, size, kind) \
  PL_UNCHECKED void __tsan_##name(void* address) { PL_CALL(access, address, size, plumbline_sim::Access::kind); }
#define PL_HOOKS(size) PL_HOOK(read##size, size, Read) PL_HOOK(write##size, size, Write)
extern "C" {
PL_HOOKS(1) PL_HOOKS(2) PL_HOOKS(4) PL_HOOKS(8) PL_HOOK(read16, 16, CopyFrom) PL_HOOK(write16, 16, CopyTo)
PL_UNCHECKED void __tsan_read_range(void* at, long size) { PL_CALL(access, at, size, plumbline_sim::Access::CopyFrom); }
PL_UNCHECKED void __tsan_write_range(void* at, long size) { PL_CALL(access, at, size, plumbline_sim::Access::CopyTo); }
PL_UNCHECKED void __tsan_init() {}
PL_UNCHECKED void __tsan_func_entry(void*) {}
PL_UNCHECKED void __tsan_func_exit(void*) {}
PL_UNCHECKED void __ubsan_handle_out_of_bounds(void* data, void* index) {
  struct Type { unsigned short kind, info; char name[1]; };
  struct Data { const char* file; unsigned line, column; const Type* array; };
  PL_CALL(bad_index, ((Data*)data)->line, (const char*)((Data*)data)->array + 4, (int)(long)index);
}
}

namespace plumbline_sim {
template <class T> constexpr char letter = '?';
template <class T> constexpr char letter<T*> = 'p';
template <> constexpr char letter<long long> = 'i';
template <auto kernel, class = decltype(kernel)> struct Entry;
template <auto kernel, class... P> struct Entry<kernel, void (*)(P...)> {
  static constexpr char parameters[] = {letter<P>..., 0};
  Entry(P... arguments) { kernel(arguments...); }
  PL_UNCHECKED static void call(const long long* next) { Entry{(P)*next++...}; }
};
template <class... More> constexpr long long first(long long value, More...) { return value; }
template <class T> PL_UNCHECKED T shuffle_down(int line, unsigned mask, T value, unsigned delta, int width = 32) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "a shuffle moves 4 or 8 bytes");
  PL_CALL(shuffle_down, line, mask, &value, sizeof value, delta, width);
  return value;
}
}
)";

constexpr std::string_view built_ins = R"(
#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __shared__ static __attribute__((aligned(PL_SHARED_ALIGNMENT)))
#define threadIdx plumbline_runtime.thread
#define blockIdx plumbline_runtime.block
#define blockDim plumbline_runtime.block_size
#define gridDim plumbline_runtime.grid_size
#define __syncthreads() PL_CALL(barrier, __LINE__, __COUNTER__)
#define __shfl_down_sync(...) plumbline_sim::shuffle_down(__LINE__, __VA_ARGS__)
constexpr int warpSize = 32;

#define PL_ATOMIC(name, result, ...)                                                         \
  template <class T> PL_UNCHECKED T name(T* at, __VA_ARGS__ decltype(T()) value) {           \
    PL_CALL(access, at, sizeof(T), plumbline_sim::Access::Atomic);                           \
    const T old = *at;                                                                       \
    return *at = result, old;                                                                \
  }
PL_ATOMIC(atomicAdd, old + value) PL_ATOMIC(atomicExch, value)
PL_ATOMIC(atomicMin, value < old ? value : old) PL_ATOMIC(atomicMax, value > old ? value : old)
PL_ATOMIC(atomicCAS, old == expected ? value : old, decltype(T()) expected,)

#define PL_BITS(name, To, From) \
  PL_UNCHECKED static inline To name(From x) { union { From from; To to; } bits{x}; return bits.to; }
PL_BITS(__longlong_as_double, double, long long) PL_BITS(__double_as_longlong, long long, double)
PL_BITS(__int_as_float, float, int) PL_BITS(__float_as_int, int, float)
)";

// Inexact functions work in the next wider type and round once. The host's own are in places less accurate than
// CUDA's, to whose table the results are held.
constexpr std::string_view maths = R"(
#define PL_1(name, wide, narrow)                                                     \
  static inline double name(double x) { return __builtin_##wide(x); }                \
  static inline float name(float x) { return __builtin_##narrow(x); }                \
  static inline float name##f(float x) { return __builtin_##narrow(x); }
#define PL_2(name, wide, narrow)                                                     \
  static inline double name(double x, double y) { return __builtin_##wide(x, y); }   \
  static inline float name(float x, float y) { return __builtin_##narrow(x, y); }    \
  static inline float name##f(float x, float y) { return __builtin_##narrow(x, y); }
#define PL_EXACT(arity, name) PL_##arity(name, name, name##f)
#define PL_WIDE(arity, name) PL_##arity(name, name##l, name)
PL_EXACT(1, sqrt) PL_EXACT(1, fabs) PL_EXACT(1, floor) PL_EXACT(1, ceil) PL_EXACT(1, trunc) PL_EXACT(1, round)
PL_EXACT(1, rint) PL_EXACT(1, nearbyint) PL_EXACT(2, fmod) PL_EXACT(2, remainder) PL_EXACT(2, copysign)
PL_EXACT(2, fmin) PL_EXACT(2, fmax) PL_EXACT(2, nextafter)
PL_WIDE(1, sin) PL_WIDE(1, cos) PL_WIDE(1, tan) PL_WIDE(1, asin) PL_WIDE(1, acos) PL_WIDE(1, atan) PL_WIDE(2, atan2)
PL_WIDE(1, sinh) PL_WIDE(1, cosh) PL_WIDE(1, tanh) PL_WIDE(1, asinh) PL_WIDE(1, acosh) PL_WIDE(1, atanh)
PL_WIDE(1, exp) PL_WIDE(1, exp2) PL_WIDE(1, expm1) PL_WIDE(1, log) PL_WIDE(1, log2) PL_WIDE(1, log10) PL_WIDE(1, log1p)
PL_WIDE(1, cbrt) PL_WIDE(1, erf) PL_WIDE(1, erfc) PL_WIDE(1, tgamma) PL_WIDE(1, lgamma)
// glibc's `powl(-inf, -0x1p63)` is inf.
#define __builtin_widened_pow(x, y) (__builtin_isinf(x) ? __builtin_pow(x, y) : __builtin_powl(x, y))
PL_2(pow, widened_pow, pow)
PL_WIDE(2, hypot)
static inline double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
static inline float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
static inline float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
#define PL_TEST(name) template <class T> static inline bool name(T x) { return __builtin_##name(x); }
PL_TEST(isnan) PL_TEST(isinf) PL_TEST(isfinite) PL_TEST(signbit)
)";

std::string without_line_comments(const std::string& source) {
  std::istringstream lines(source);
  std::string code;
  for (std::string line; std::getline(lines, line);) code += line.substr(0, line.find("//")) + ' ';
  return code;
}

/// The `Kernel` of the function whose head, from `__global__` to its body, is `head`.
std::string entry_for(std::string head) {
  constexpr std::string_view attribute = "__launch_bounds__";
  std::string bounds = fmt::format("({})", kMaxBlockThreads);
  if (const std::size_t at = head.find(attribute); at != std::string::npos) {
    std::size_t end = head.find('(', at);
    for (int depth = 1; depth > 0 && end < head.size() - 1;) {
      const char next = head[++end];
      depth += static_cast<int>(next == '(') - static_cast<int>(next == ')');
    }
    bounds = head.substr(at + attribute.size(), end + 1 - at - attribute.size());
    head.erase(at, end + 1 - at);
  }
  head = boost::algorithm::trim_copy(head.substr(0, head.find('(')));
  return fmt::format(
      "PL_EXPORT const plumbline_sim::Kernel {0}{1} = {{plumbline_sim::Entry<{1}>::call, "
      "plumbline_sim::Entry<{1}>::parameters, plumbline_sim::first{2}}};\n",
      kKernelSymbolPrefix, head.substr(head.find_last_of(" \t") + 1), bounds);
}

std::string entries(const std::string& cuda) {
  constexpr std::string_view keyword = "__global__ ";
  const std::string code = without_line_comments(cuda);
  std::string text;
  for (std::size_t at = code.find(keyword); at != std::string::npos; at = code.find(keyword, at + 1)) {
    text += entry_for(code.substr(at, code.find('{', at) - at));
  }
  return text;
}

}  // namespace

backend::Recipe host_recipe(const std::string& cuda) {
  // Without optimisation every access that is written is also made, and the compiler is at its quickest.
  return {fmt::format("namespace plumbline_sim {{ {} }}{}{}{}#line 1 \"generated.cu\"\n{}\n{}", kRuntimeDeclarations,
                      hooks, built_ins, maths, cuda, entries(cuda)),
          {"-std=c++17", "-O0", "-w", "-ffp-contract=off", "-fno-exceptions", "-fvisibility=hidden",
           "-fsanitize=thread,bounds", fmt::format("-DPL_SHARED_ALIGNMENT={}", kSharedAlignment)},
          {"-Wl,-Bsymbolic"}};
}

}  // namespace plumbline::gpu::sim
