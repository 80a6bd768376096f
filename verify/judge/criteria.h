// What a result is held to.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "interp/policy.h"

namespace plumbline::verify {

/// How much evidence a point needs, whichever backend computed it.
struct Standard {
  /// Bounds are loose if they are wider than this times the point's own value, and an error is of rounding size within
  /// this times that value or the largest term on the way to it. By default 1e-9, or 1e-3 where float32 rounded.
  std::optional<double> max_width;
  bool rigorous = false;          ///< Witnesses pass nothing.
  std::set<std::string> outputs;  ///< If any are named, no other written parameter is judged.
  /// False where the question is only whether a fault shows, which a run that checks no number answers too.
  bool needs_a_number = true;

  [[nodiscard]] double width_limit(bool float32) const { return max_width.value_or(float32 ? 1e-3 : 1e-9); }
  [[nodiscard]] bool judges(const std::string& output) const { return outputs.empty() || outputs.contains(output); }
};

struct Criteria {
  interp::ErrorModel model;
  Standard standard;
  bool charts = false;        ///< Whether to fill `Judgement::charts`.
  bool exact_passes = false;  ///< Whether the `exact` value passes, however loose its bounds.
  /// By parameter: the elements of its array that are not to be looked at.
  std::map<std::string, std::vector<bool>> left_out;
};

}  // namespace plumbline::verify
