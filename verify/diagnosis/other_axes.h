// Finds out whether arrays are wrong only because they were read with their axes in another order.
#pragma once

#include "verify/project/subject.h"

namespace plumbline::verify {

/// The `--axes` options under which the file `loader.actual` passes, if `judge` has found it wrong; or nothing.
[[nodiscard]] std::string axes_that_pass(const Loader& loader, const Subject& subject, const Judge& judge,
                                         const Result& result, const VerifyOptions& options, const Criteria& criteria);

}  // namespace plumbline::verify
