// The backends that Plumbline knows by name.
#pragma once

#include "backend/backend.h"

namespace plumbline::verify {

/// Runs a Fortran routine as it is written, which checks how Plumbline has read it.
inline constexpr const char* kControlBackend = "gfortran,flags=-O0";

/// Plumbline's own backends, available here or not.
[[nodiscard]] std::vector<backend::BackendRef> our_backends();

/// Those that judge a language when none is named.
[[nodiscard]] std::vector<backend::BackendRef> default_backends(ir::Language language);

/// Throws `InputError` for an unknown name. `python` runs the adapter of a family such as `gt4py:NAME`, and then
/// becomes part of the backend's name.
[[nodiscard]] backend::BackendRef find_backend(const std::string& name, const std::string& python = "");

/// As `backend::make_target`, from text such as `cpu,scan=outer,layout=kfirst`.
[[nodiscard]] backend::Target parse_target(const std::string& spec, std::optional<interp::Policy> policy = {});

}  // namespace plumbline::verify
