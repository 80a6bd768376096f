#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace plumbline::interp {

/// What a backend may do to floating-point arithmetic.
enum class Policy : std::uint8_t {
  Strict,    ///< Only what is written.
  Contract,  ///< Also FMA, wider intermediates, and `x ** n` as products.
  Port,      ///< Also other algebra, which moves each operand and result by a few ulp, and flushed subnormals.
  Fast,      ///< Any reassociation, reciprocals, flushed subnormals and approximate functions.
};

/// Whose maths library a backend calls, which says how many ulp each function may be off.
enum class Libm : std::uint8_t {
  Conservative,  ///< Unknown. It allows at least as much as each of the others.
  Glibc,         ///< The scalar functions and libmvec's vector ones.
  Cuda,
  Numpy,  ///< NumPy's, with SciPy's or Python's for the functions that it lacks.
  Julia,  ///< Base's, with OpenLibm's for the functions that it lacks.
};

/// Whose sign `a % b` has.
enum class Remainder : std::uint8_t { Either, Divisor, Dividend };

/// What `min` and `max` give if one operand is NaN.
enum class NanOperand : std::uint8_t { Either, Dropped, First, Second };

/// What GT4Py's backends settle in different ways.
struct Choices {
  Remainder remainder = Remainder::Either;
  NanOperand nan = NanOperand::Either;
  auto operator<=>(const Choices&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 is mistaken
};

inline constexpr std::array kPolicies{Policy::Strict, Policy::Contract, Policy::Port, Policy::Fast};
inline constexpr std::array kLibms{Libm::Conservative, Libm::Glibc, Libm::Cuda, Libm::Numpy, Libm::Julia};
inline constexpr std::array kRemainders{Remainder::Either, Remainder::Divisor, Remainder::Dividend};

/// The name that `--policy` takes.
constexpr std::string_view name_of(Policy policy) {
  constexpr std::string_view names[] = {"strict", "contract", "port", "fast"};
  return names[static_cast<std::size_t>(policy)];
}

/// The name that `--libm` takes.
constexpr std::string_view name_of(Libm libm) {
  constexpr std::string_view names[] = {"conservative", "glibc", "cuda", "numpy", "julia"};
  return names[static_cast<std::size_t>(libm)];
}

constexpr std::string_view name_of(Remainder remainder) {
  constexpr std::string_view names[] = {"either", "divisor", "dividend"};
  return names[static_cast<std::size_t>(remainder)];
}

/// Whether a backend may leave a result unrounded, as FMA does.
constexpr bool contracts(Policy policy) { return policy == Policy::Contract || policy == Policy::Port; }

inline constexpr std::int64_t kDefaultPortUlps = 2, kMostPortUlps = 1024;

/// All that the bounds need to know about a backend.
struct ErrorModel {
  Policy policy = Policy::Contract;
  Libm libm = Libm::Conservative;
  Choices choices;
  std::int64_t port_ulps = kDefaultPortUlps;            ///< Under `port`, how far each operand and result may be off.
  auto operator<=>(const ErrorModel&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 is mistaken
};

}  // namespace plumbline::interp
