// What Fortran's captures call a parameter.
#pragma once

#include "data/data_file.h"

namespace plumbline::data {

/// The one of `names` that is the parameter's, or an empty one. After its stored name itself come that in other letter
/// case, `a_b` for `a%b`, and `x@m` or `x` for `m::x`. `ending` goes before an `@`.
[[nodiscard]] std::string find_stored(const Parameter& parameter, const DataLayout& layout,
                                      const std::vector<std::string>& names, const std::string& ending = "");

/// PSyclone's extraction saves `x` before a region, and after it `x_post`, or `x_post0` and so on if that name is
/// taken. Empty if the file is not of that kind.
[[nodiscard]] std::string ending_of_results(const Parameters& parameters, const DataLayout& layout,
                                            const std::vector<std::string>& names);

}  // namespace plumbline::data
