// Makes random inputs in given ranges.
#pragma once

#include "verify/inputs.h"
#include "verify/inputs/index_uses.h"
#include "verify/inputs/levels.h"

namespace plumbline::verify {

/// Below and above the domain, if a parameter is read at a run-time K offset.
inline constexpr std::int64_t kNearLevels = 2, kFarLevels = 128;

struct Recipe {
  ValueRanges ranges;  ///< A parameter without one gets the usual values.
  std::int64_t spare_levels = kNearLevels;
  bool operator==(const Recipe&) const = default;
};

/// Throws `InputError` if the range does not suit the field, or the array is too large.
[[nodiscard]] Array random_array(const ir::Field& field, std::vector<std::int64_t> shape, const ValueRange& range,
                                 std::uint64_t seed);

/// Makes calls on one domain. Both methods throw `InputError`.
class CallMaker {
 public:
  CallMaker(const ir::Program& program, ir::Index3 domain, std::optional<ir::Origins> origins, std::uint64_t seed);

  /// Each array's shape and origin, without its elements.
  [[nodiscard]] ir::Call outline(const Recipe& recipe) const;
  [[nodiscard]] ir::Call make(const Recipe& recipe) const;

  [[nodiscard]] bool needs_spare_levels() const { return run_time_levels_; }

 private:
  [[nodiscard]] std::map<ir::FieldId, Values> parameter_values(const Recipe& recipe) const;

  const ir::Program& program_;
  ir::Index3 domain_;
  std::optional<ir::Origins> origins_;
  std::uint64_t seed_;
  std::vector<IndexUse> uses_;
  ir::Halo halo_;  ///< What all parameters need around the domain.
  bool run_time_levels_ = false;
};

}  // namespace plumbline::verify
