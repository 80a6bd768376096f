// `--variable` and `--value` for all parameters whose names start alike.
#pragma once

#include "data/data_file.h"

namespace plumbline::verify {

/// Replaces each `start*=STORED*` by an entry for each parameter that starts so and has none. The longest start counts.
void expand_patterns(const data::Parameters& parameters, data::DataLayout& layout);

/// The value that `values` gives each parameter, as a scalar of its type. Throws `InputError` if that cannot hold it.
[[nodiscard]] Arrays given_values(const data::Parameters& parameters, const std::map<std::string, double>& values);

/// Whether the name, or the pattern, covers that parameter.
[[nodiscard]] bool covers(std::string_view pattern, std::string_view parameter);

}  // namespace plumbline::verify
