// The ways in which a backend fails. Each becomes the verdict of the same name.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace plumbline::backend {

/// This machine lacks something that the backend needs. The message is one line: what, and how to get it.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The generated code of a legal program did not compile. The message holds the compiler's.
struct Refused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The run failed: a faulting kernel, a launch that the device refused, no memory left.
struct Crashed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The program uses a feature that the backend declares it lacks.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Why a backend gave no arrays.
struct Failure {
  enum class Kind : std::uint8_t { Crashed, TimedOut, Refused, Unsupported, Unavailable };

  Kind kind = Kind::Crashed;
  std::string message;
  std::string stage;  ///< An external backend's name for the part of its build that refused the program.
  std::string cause;  ///< And its phrase for the failure, which is the same for every program that fails so.

  [[nodiscard]] bool is_backends_fault() const { return kind <= Kind::Refused; }
};

}  // namespace plumbline::backend
