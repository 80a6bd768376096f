// What `fuzz/shrink.h` and `fuzz/shrink/needs.h` do, on the text of a program of gt4py.next.
#pragma once

#include "fuzz/shrink.h"
#include "fuzz/shrink/needs.h"

namespace plumbline::fuzz::next {

[[nodiscard]] Shrunk shrink(Specimen failing, const Test& test, const ShrinkOptions& options);

[[nodiscard]] Forms measure_needs(Specimen shrunk, const Fails& fails);

[[nodiscard]] std::optional<Specimen> rewrite_away(const Specimen& specimen, const std::string& form);

}  // namespace plumbline::fuzz::next
