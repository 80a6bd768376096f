// Reads what is typed after an option. Each function throws `InputError`, naming `option`.
#pragma once

#include <string_view>

#include "cli/command.h"
#include "ir/diagnostic.h"

namespace plumbline::cli {

/// An error in the command line itself.
[[nodiscard]] ir::InputError usage_error(std::string message, std::string help = "");

/// Stores one occurrence of `option` in its target.
void store(const Option& option, const std::string& text);

/// The target's value, for `--help`; empty if it is not worth showing.
[[nodiscard]] std::string spell_default(const Option& option);

/// As in `64,64,80`.
[[nodiscard]] std::vector<std::int64_t> read_integers(std::string_view option, std::string_view text);

}  // namespace plumbline::cli
