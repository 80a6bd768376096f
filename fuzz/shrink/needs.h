// Finds out by experiment which forms of a program its failure needs, and takes one out of a program.
#pragma once

#include <functional>

#include "fuzz/forms.h"
#include "fuzz/shrink/specimen.h"

namespace plumbline::fuzz {

/// Whether a specimen fails in the way that is sought. Throws `InputError` if it has no meaning.
using Fails = std::function<bool(const Specimen&)>;

/// The forms of `shrunk` that all its failing variants have. In `out = b if K <= 1 else a` that may be `k` alone.
[[nodiscard]] Forms measure_needs(const Specimen& shrunk, const Fails& fails);

/// A specimen with a meaning that lacks `form`, and keeps as much else as small edits can.
[[nodiscard]] std::optional<Specimen> rewrite_away(Specimen specimen, const std::string& form);

}  // namespace plumbline::fuzz
