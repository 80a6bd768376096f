// Judges data files in which some elements are marked as missing.
#pragma once

#include "data/data_file.h"
#include "verify/verify.h"

namespace plumbline::verify {

/// Throws `InputError`, naming the file `path`, if the results rest on an input that is masked at every point.
void require_written(const ir::Program& program, const ir::Call& call, const data::Masks& inputs,
                     const std::string& path);

/// Like `judge_file`. A masked element of an output is left out if an input is masked at its point, or if a masked
/// input feeds it. Any other does not pass.
[[nodiscard]] Result judge_masked(Judge& judge, const data::Masks& inputs, data::DataFile actual, Criteria criteria);

}  // namespace plumbline::verify
