// Finds the settings that name nothing. Each would leave another value in force without a word.
#pragma once

#include "verify/project/subject.h"

namespace plumbline::verify {

/// Throws `InputError` for the names in a parsed subject's settings that match nothing. Where the settings may serve
/// files that are out of sight, only a near miss is an error, and the others get a warning.
void require_matches(Subject& subject);

/// A note for each such name, for a subject that could not be parsed.
[[nodiscard]] std::vector<Note> notes_on_unmatched(const Subject& subject);

/// Throws `InputError` for a dimension that is typed but is in none of `files`, or that the settings nearly name.
void require_dimensions(const Settings& typed, const Settings& all, std::initializer_list<std::string> files);

}  // namespace plumbline::verify
