// From a Fortran text to something that can run, and back.
#pragma once

#include "front/case.h"
#include "fuzz/fortran/outline.h"
#include "fuzz/shrink/specimen.h"

namespace plumbline::fuzz::fortran {

[[nodiscard]] inline bool is_fortran(const ir::Program& program) { return program.language == ir::Language::Fortran; }

/// Of the text that a backend gets.
[[nodiscard]] Outline outline_of(const ir::Program& program);

/// Throws `InputError`. Inputs that the routine does not use are dropped, and an optional one that is missing is
/// absent.
[[nodiscard]] Specimen read_specimen(const std::shared_ptr<const Source>& source, front::ParseOptions options,
                                     data::Npz inputs);
/// For text that is in no file.
[[nodiscard]] Specimen read_specimen(std::string text, const front::ParseOptions& options, Arrays inputs);

}  // namespace plumbline::fuzz::fortran
