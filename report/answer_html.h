#pragma once

#include "support/diagnostic.h"

namespace plumbline::report {

/// A sentence, and then each line in its source.
[[nodiscard]] std::string answer_html(const std::string& summary, const std::vector<Note>& lines);
[[nodiscard]] std::string_view answer_style();

}  // namespace plumbline::report
