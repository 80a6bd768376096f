#include "cpu/prelude.h"

#include <dlfcn.h>
#include <fmt/format.h>

namespace plumbline::cpu {
namespace {

constexpr const char* kVectorHelpers = R"(#if defined(__AVX512F__)
#define VECTOR 64
#elif defined(__AVX__)
#define VECTOR 32
#else
#define VECTOR 16
#endif
typedef i64 Vector __attribute__((vector_size(VECTOR), may_alias));
typedef i64 Unaligned __attribute__((vector_size(VECTOR), may_alias, aligned(1)));
#define lanes_before(element) i64((unsigned long)&(element) % VECTOR / sizeof(element))
#define each_vector(T) _Pragma("GCC unroll 8") for (unsigned n = 0; n * VECTOR < lanes * sizeof(T); ++n)
#define prefetch(address, n) if (n * VECTOR % 64 == 0) __builtin_prefetch((const Vector*)(address) + n, 0, 2)
#if defined(__AVX__)
#define may_stream(address, count) (streams && (unsigned long)(address) % VECTOR == 0 && (count) % lanes == 0)
#define stream(element, from, n) asm("vmovntdq %1, %0" : "=m"(((Vector*)&(element))[n]) : "v"(((Vector*)from)[n]))
#define finish_stores() if (streams) asm volatile("sfence" ::: "memory")
#else
#define may_stream(address, count) false
#define stream(element, from, n)
#define finish_stores()
#endif
#define store(element, from, n) ((Unaligned*)&(element))[n] = ((Vector*)from)[n]
)";

constexpr const char* kBitCastBeforeGcc11 = R"(#if !defined(__clang__) && __GNUC__ < 11
template <class To, class From> static inline To bit_cast(From x) { union { From from; To to; } u{x}; return u.to; }
#define __builtin_bit_cast(To, x) bit_cast<To>(x)
#endif
)";

/// glibc has vector forms of these in libmvec, most of them since 2.35. This machine's is asked, and stays open to all
/// code: we may have been built against another glibc, and a compiler from conda links against its own.
bool has_vector_form([[maybe_unused]] const std::string& name) {
#if defined(__x86_64__)
  static const std::set<std::string> names{"acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt",
                                           "cos",  "cosh",  "erf",  "erfc",  "exp",  "log",   "log10",
                                           "pow",  "sin",   "sinh", "tan",   "tanh"};
  static void* const library = dlopen("libmvec.so.1", RTLD_NOW | RTLD_GLOBAL);
  return library && names.contains(name) &&
         dlsym(library, fmt::format("_ZGVbN2{}_{}", name == "pow" ? "vv" : "v", name).c_str());
#else
  return false;
#endif
}

}  // namespace

std::string write_prelude(const codegen::ExpressionWriter& expressions, bool simd) {
  std::string code;
  for (const codegen::MathFunction& function : expressions.math_functions()) {
    const auto* attribute = simd && has_vector_form(function.name) ? R"(__attribute__((simd("notinbranch"))) )" : "";
    for (const std::string type : {"double", "float"}) {
      code += fmt::format("extern \"C\" {}{} {}{}({}) noexcept;\n", attribute, type, function.name,
                          type == "float" ? "f" : "", function.arity == 2 ? fmt::format("{0}, {0}", type) : type);
    }
  }
  code += kBitCastBeforeGcc11;
  code += "#define double_from_bits(bits) __builtin_bit_cast(double, bits##LL)\n";
  code += "#define float_from_bits(bits) __builtin_bit_cast(float, bits)\n";
  // GCC 12 turns `double(i64(x))` into `trunc(x)`, which is -0.0 for -0.5. A zero that it cannot see keeps them
  // apart.
  code += "#define truncated(T, x) T(T(x) + T(zero))\nint unseen_zero = 0;\n";
  // It also turns `float(0.75 * double(x))` into a float32 product, which it may then fuse and so never round.
  code += "#define to_float32(x) float((x) * one)\n";
  // Left to see through it, GCC takes the address apart again and adds it up for each element.
  code += "#define POINTER(name, address) auto* name = address; asm(\"\" : \"+r\"(name))\n";
  code += expressions.helper_definitions("__attribute__((always_inline)) static inline");
  return simd ? code + kVectorHelpers : code;
}

}  // namespace plumbline::cpu
