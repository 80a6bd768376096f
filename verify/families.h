// The compilers that Plumbline has an adapter for, and `exec:`.
#pragma once

#include "backend/backend.h"

namespace plumbline::verify {

struct Family {
  std::string name;  ///< What stands before the colon.
  std::string summary;
  std::vector<std::string> members;  ///< What may follow it.
};

[[nodiscard]] const std::vector<Family>& families();

/// Whether `spec`, as `--backend` takes it, names a member of a family, whose adapter runs on Python.
[[nodiscard]] bool has_adapter(std::string_view spec);

/// Null unless `name` starts with a family's name or `exec`, and a colon. The same name gives the same object.
/// An empty `python` means `$PLUMBLINE_PYTHON`, else the checkout's environment, else `python3`. Throws `InputError`.
[[nodiscard]] backend::BackendRef find_external(const std::string& name, const std::string& python);

}  // namespace plumbline::verify
