// From a stencil of the user's, or an earlier finding, to a finding that is shrunk or known.
#pragma once

#include "fuzz/known.h"
#include "verify/project/subject.h"

namespace plumbline::fuzz {

/// One run of `subject`, which may or may not have failed.
[[nodiscard]] Failure try_subject(const verify::Subject& subject, const Setup& setup);

/// The finding as it is, under the seed and number of the `earlier` one that it repeats.
[[nodiscard]] Finding unshrunk_finding(const Failure& failure, const std::optional<Finding>& earlier);

struct Conclusion {
  Finding finding;
  std::optional<std::filesystem::path> known;  ///< The folder of the finding that explains it.
  int tests = 0;
};

/// Shrinks the failure, unless `known` explains it as it is. Throws `backend::Unavailable`.
[[nodiscard]] Conclusion inquire(const Failure& failure, const Finding& unshrunk, const std::vector<Finding>& known,
                                 const ShrinkOptions& options);

}  // namespace plumbline::fuzz
