// A summary for people, for scripts and for CI servers.
#pragma once

#include "fuzz/summary.h"

namespace plumbline::fuzz {

/// A bug report: the program, its inputs, what went wrong, the pass at fault, and how to see it again.
[[nodiscard]] std::string render(const Finding& finding);

[[nodiscard]] std::string render(const Summary& summary);

[[nodiscard]] Json to_json(const Finding& finding);

/// An object with `programs`, `findings` and the rest, but without `verdict`.
[[nodiscard]] Json to_json(const Summary& summary);

/// A test case for each backend and each finding, and an error for each doubt. A known finding is skipped.
[[nodiscard]] std::string to_junit(const Summary& summary);

/// One page that needs no other file and no script.
[[nodiscard]] std::string to_html(const Summary& summary);

}  // namespace plumbline::fuzz
