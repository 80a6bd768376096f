// The ways in which a backend fails. Each becomes the verdict of the same name.
#pragma once

#include <stdexcept>

namespace plumbline::opt {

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

}  // namespace plumbline::opt
