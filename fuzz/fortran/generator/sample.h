// A random module, whose subroutine `kernel` has a meaning on the inputs that come with it.
#pragma once

#include "data/array.h"
#include "fuzz/fortran/hazards.h"

namespace plumbline::fuzz::fortran {

inline constexpr const char* kKernelName = "kernel";

struct Sample {
  std::string text;
  Arrays inputs;
  Hazards hazards;
};

/// It has none that `filter` excludes, and may have all that it includes. It draws as `fuzz/generator/draw.h` says.
[[nodiscard]] Sample any_sample(const HazardFilter& filter, int statements);

}  // namespace plumbline::fuzz::fortran
