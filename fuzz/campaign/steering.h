// Keeps a campaign's programs away from the faults that it has found, so that a frequent one hides no others.
#pragma once

#include "fuzz/campaign.h"

namespace plumbline::fuzz {

/// Positions count a shard's programs. They fall into fixed stretches, and a finding steers later ones than its
/// own. So a program depends on what was found, but not on when.
class Steering {
 public:
  explicit Steering(const Campaign& campaign);

  /// The programs from `position` that one process takes, as far as the campaign wants them.
  [[nodiscard]] Batch batch_at(std::int64_t position, const std::vector<Finding>& findings) const;

  /// The first position that a finding at `position` steers.
  [[nodiscard]] std::int64_t effect_of(std::int64_t position) const;

  /// The patterns of the findings that steer `position`.
  [[nodiscard]] std::vector<Pattern> patterns_at(std::int64_t position, const std::vector<Finding>& findings) const;

  [[nodiscard]] std::int64_t largest_batch() const { return pack_; }

 private:
  [[nodiscard]] std::vector<Obstacle> obstacles_at(std::int64_t position, const std::vector<Finding>& findings) const;

  const Campaign& campaign_;
  std::int64_t period_;  ///< From one program that is not steered to the next.
  std::int64_t delay_ = 0;
  std::int64_t pack_ = 1;
  std::vector<Obstacle> known_;
};

}  // namespace plumbline::fuzz
