#pragma once

#include "backend/backend.h"

namespace plumbline::cpu {

/// `cpu`. The functions below are its parts.
[[nodiscard]] backend::BackendRef make_backend();

[[nodiscard]] const std::vector<backend::Switch>& switches();

/// What `emit` can show, in order: `lower`, each pass by the name of its switch, and `code`.
[[nodiscard]] std::vector<std::string> stages();

/// The passes, by the names of their switches, that change `program`.
[[nodiscard]] std::vector<std::string> passes_fired(const ir::Program& program, const backend::Settings& settings);

/// What the generated code is compiled with.
[[nodiscard]] std::vector<std::string> compiler_flags(const backend::Settings& settings);

/// The plan as it stands after `stage`, or the generated C++. `unit_stride` promises that every field with an I axis
/// is contiguous along it.
[[nodiscard]] std::string emit(const ir::Program& program, const backend::Settings& settings, bool unit_stride,
                               const std::string& stage);

/// Optimises and compiles `program`, for any domain. Throws `backend::Unavailable` or `backend::Refused`.
/// The result runs it in place, on a frame whose call passed `check_call`.
[[nodiscard]] std::function<void(const ir::Frame&)> compile(const ir::Program& program,
                                                            const backend::Settings& settings, bool unit_stride);

}  // namespace plumbline::cpu
