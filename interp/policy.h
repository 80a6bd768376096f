#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace plumbline::interp {

/// What a backend may do to floating-point arithmetic.
enum class Policy : std::uint8_t {
  Strict,    ///< Only what is written.
  Contract,  ///< Also FMA, wider intermediates, and `x ** n` as products.
  Fast,      ///< Also reassociation, reciprocals, flushed subnormals and approximate functions.
};

/// Whose maths library a backend calls, which says how many ulp each function may be off.
enum class Libm : std::uint8_t {
  Conservative,  ///< Unknown. It allows at least as much as each of the others.
  Glibc,         ///< The scalar functions and libmvec's vector ones.
  Cuda,
};

inline constexpr std::array kPolicies{Policy::Strict, Policy::Contract, Policy::Fast};
inline constexpr std::array kLibms{Libm::Conservative, Libm::Glibc, Libm::Cuda};

/// The name that `--policy` takes.
constexpr std::string_view name_of(Policy policy) {
  constexpr std::string_view names[] = {"strict", "contract", "fast"};
  return names[static_cast<std::size_t>(policy)];
}

/// The name that `--libm` takes.
constexpr std::string_view name_of(Libm libm) {
  constexpr std::string_view names[] = {"conservative", "glibc", "cuda"};
  return names[static_cast<std::size_t>(libm)];
}

/// All that the bounds need to know about a backend.
struct ErrorModel {
  Policy policy = Policy::Contract;
  Libm libm = Libm::Conservative;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 trips over the 0 that the compiler compares with.
  auto operator<=>(const ErrorModel&) const = default;
};

}  // namespace plumbline::interp
