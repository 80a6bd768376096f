#pragma once

#include <cstdint>

namespace plumbline::verify {

/// The program's exit statuses.
enum class Status : std::uint8_t {
  Agreed = 0,
  Fault = 1,      ///< A backend is at fault.
  BadInput = 2,   ///< Or a program that is illegal or has no meaning.
  NoVerdict = 3,  ///< Undecided, unresolved, unavailable or unsupported.
};

/// Over several results, 1 comes before 2, 2 before 3, and 3 before 0.
constexpr Status worse(Status a, Status b) {
  if (a == Status::Agreed) return b;
  return b == Status::Agreed || a < b ? a : b;
}

}  // namespace plumbline::verify
