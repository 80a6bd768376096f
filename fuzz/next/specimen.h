// From the text of a program of gt4py.next to something that can run.
#pragma once

#include "front/case.h"
#include "fuzz/shrink/specimen.h"

namespace plumbline::fuzz::next {

/// Throws `InputError`. The program's script gets the circumstances of the call.
[[nodiscard]] Specimen read_specimen(const std::shared_ptr<const Source>& source, const front::ParseOptions& options,
                                     data::Npz inputs, const ir::Origins& origins);
/// For text that is in no file.
[[nodiscard]] Specimen read_specimen(std::string text, const std::string& entry, Arrays inputs,
                                     const ir::Origins& origins);
/// For text that has been read.
[[nodiscard]] Specimen specimen_on(ir::Program program, data::Npz inputs, ir::Origins origins);

}  // namespace plumbline::fuzz::next
