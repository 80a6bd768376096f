// The compilers that Plumbline has an adapter for, and `exec:`.
#pragma once

#include "backend/backend.h"

namespace plumbline::verify {

struct Family {
  std::string name;  ///< What stands before the colon.
  std::string summary;
  std::vector<std::string> members;    ///< What may follow it.
  std::string environment = "python";  ///< The option that says where the compiler is installed.
};

[[nodiscard]] const std::vector<Family>& families();

/// That of `spec`, as `--backend` takes it, or null.
[[nodiscard]] const Family* family_of(std::string_view spec);

/// Null unless `name` starts with a family's name or `exec`, and a colon. The same name gives the same object.
/// `place` is the value of the family's option `environment`, or empty for the default. Throws `InputError`.
[[nodiscard]] backend::BackendRef find_external(const std::string& name, const std::string& place);

}  // namespace plumbline::verify
