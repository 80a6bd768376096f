// The folders of Serialbox: for each prefix two files of JSON, and a file of raw values for each field.
#pragma once

#include "data/data_file.h"

namespace plumbline::data {

/// The arrays at the savepoint that `layout` chooses for that moment, with their indices as Fortran has them. Before
/// the call, a scalar may also come from the savepoint's or the folder's own information. Throws `InputError`.
[[nodiscard]] Npz read_serialbox(const std::filesystem::path& path, const Parameters& parameters,
                                 const DataLayout& layout, Moment moment);

}  // namespace plumbline::data
