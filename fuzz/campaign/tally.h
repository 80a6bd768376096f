// What a campaign counts. Tallies add up, over programs and over shards, and do not grow with their number.
#pragma once

#include <map>

#include "fuzz/stored.h"

namespace plumbline::fuzz {

using Counts = std::map<std::string, std::int64_t>;

struct Tally {
  /// Each program is one of `passed`, `failed`, `undecided`, `unsupported`, `discarded` and `errors`.
  /// Besides these: `programs`, `loose`, `witnessed`, `calls` and `discarded_calls`.
  Counts totals;
  Counts decided;  ///< Programs on which each backend passed or failed.
  /// The rest count decided programs only: by their live statements, by feature, by pair, and by `backend/pass`.
  Counts live, features, pairs, passes;

  Tally& operator+=(const Tally& other);
  bool operator==(const Tally&) const = default;

  [[nodiscard]] std::int64_t total(const std::string& name) const;
  [[nodiscard]] std::int64_t decided_programs() const;
  [[nodiscard]] std::int64_t median_live() const;
};

[[nodiscard]] Json to_json(const Tally& tally);
[[nodiscard]] Tally tally_from(const Stored& stored);

}  // namespace plumbline::fuzz
