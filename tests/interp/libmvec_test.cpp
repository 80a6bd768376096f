// Holds the `glibc` column of the table to this machine's vector library, which the CPU backend calls.
#include <dlfcn.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "interp/arithmetics/bounds/library.h"
#include "ir/spelling.h"

#if defined(__x86_64__)
namespace plumbline::interp {
namespace {

template <class Float>
std::vector<Float> arguments() {
  using Limits = std::numeric_limits<Float>;
  std::vector<Float> values;
  for (const Float x : {Float{0}, Float{0.5}, Float{1}, Float{2}, Float{3}, Float{88.7}, Float{103}, Float{740},
                        Limits::min(), Limits::denorm_min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
    values.insert(values.end(), {x, -x});
  }
  std::mt19937_64 random(3);
  while (values.size() < 4000) {
    const auto fraction = static_cast<Float>(static_cast<std::int64_t>(random()));
    values.push_back(std::ldexp(fraction, static_cast<int>(random() % 24) - 75));
  }
  return values;
}

/// Each calls a variant with `x` and `y` in all lanes. One that takes a single operand ignores the second.
template <class Float>
__attribute__((target("avx2"))) Float call_256(void* variant, Float x, Float y) {
  using Vector [[gnu::vector_size(32)]] = Float;
  return reinterpret_cast<Vector (*)(Vector, Vector)>(variant)(x - Vector{}, y - Vector{})[0];
}

template <class Float>
__attribute__((target("avx512f"))) Float call_512(void* variant, Float x, Float y) {
  using Vector [[gnu::vector_size(64)]] = Float;
  return reinterpret_cast<Vector (*)(Vector, Vector)>(variant)(x - Vector{}, y - Vector{})[0];
}

/// Calls the variants for vectors of that many bytes, and returns how many the library has.
template <class Float>
int check_variants(void* library, Type type, std::size_t bytes) {
  const auto call = bytes == 32 ? call_256<Float> : call_512<Float>;
  const ErrorModel model{Policy::Strict, Libm::Glibc};
  const std::vector<Float> values = arguments<Float>();
  const auto find = [&](std::string_view name, std::string_view operands) {
    return dlsym(library, fmt::format("_ZGV{}N{}{}_{}{}", bytes == 32 ? 'd' : 'e', bytes / sizeof(Float), operands,
                                      name, sizeof(Float) == 4 ? "f" : "")
                              .c_str());
  };

  int found = 0;
  for (int n = static_cast<int>(ir::UnaryOp::Cbrt); n <= static_cast<int>(ir::UnaryOp::Atanh); ++n) {
    const auto op = static_cast<ir::UnaryOp>(n);
    void* const function = find(ir::spelling_of(op), "v");
    if (!function) continue;
    ++found;
    for (const Float x : values) {
      const double result = call(function, x, x);
      EXPECT_TRUE(library_function(op, type, Interval::of(x), model).holds(result))
          << fmt::format("{} {}({:a}) is {:a}", name_of(type), ir::spelling_of(op), x, result);
    }
  }
  void* const function = find("pow", "vv");
  for (std::size_t n = 0; function && n < 10000; ++n) {
    const Float x = values[n / 100], y = values[n % 100];
    const double result = call(function, x, y);
    EXPECT_TRUE(power(type, Interval::of(x), Interval::of(y), model).holds(result))
        << fmt::format("{} {:a} ** {:a} is {:a}", name_of(type), x, y, result);
  }
  return found;
}

TEST(Libmvec, StaysWithinTheBoundsForGlibc) {
  void* library = dlopen("libmvec.so.1", RTLD_NOW);
  if (!library || !__builtin_cpu_supports("avx2")) GTEST_SKIP() << "needs libmvec and AVX2";
  EXPECT_GE(check_variants<double>(library, Type::Float64, 32), 4);
  EXPECT_GE(check_variants<float>(library, Type::Float32, 32), 4);
}

TEST(Libmvec, SoDoItsWidestVariants) {
  void* library = dlopen("libmvec.so.1", RTLD_NOW);
  if (!library || !__builtin_cpu_supports("avx512f")) GTEST_SKIP() << "needs libmvec and AVX-512";
  EXPECT_GE(check_variants<double>(library, Type::Float64, 64), 4);
  EXPECT_GE(check_variants<float>(library, Type::Float32, 64), 4);
}

}  // namespace
}  // namespace plumbline::interp
#endif
