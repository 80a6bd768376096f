// The forms of `--variable` beyond one name for another.
#pragma once

#include "data/data_file.h"

namespace plumbline::verify {

/// Replaces each `start*=STORED*` by an entry for each parameter that starts so and has none. The longest start counts.
void expand_patterns(const data::Parameters& parameters, data::DataLayout& layout);

/// Gives each parameter whose stored name is a number that value.
void add_given_numbers(const data::Parameters& parameters, const data::DataLayout& layout, data::Npz& inputs);

/// Whether the name, or the pattern, covers that parameter.
[[nodiscard]] bool covers(std::string_view pattern, std::string_view parameter);

}  // namespace plumbline::verify
