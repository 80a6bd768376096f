#pragma once

#include "front/parse.h"

namespace plumbline::front::next {

/// Whether the file defines a program or an operator. All three throw `InputError`.
[[nodiscard]] bool has_definitions(const std::shared_ptr<const Source>& source);

/// The programs of a file or, if it has none, its field operators.
[[nodiscard]] std::vector<std::string> find_entries(const std::shared_ptr<const Source>& source);

/// Reads a program, or an operator as the program that stores its result in `out`.
[[nodiscard]] Parsed read_entry(const std::shared_ptr<const Source>& source, const ParseOptions& options);

}  // namespace plumbline::front::next
