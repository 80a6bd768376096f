// What the reports have in common.
#pragma once

#include "fuzz/summary.h"

namespace plumbline::fuzz {

/// A label and its value.
using Facts = std::vector<std::pair<std::string, std::string>>;

[[nodiscard]] Facts facts_of(const Summary& summary);

/// The domain, each input, the pass at fault, and where it came from.
[[nodiscard]] Facts facts_of(const Finding& finding);

/// As in `cpu,scan=outer: wrong`.
[[nodiscard]] std::string title_of(const Finding& finding);

/// As in `2 new findings in 500 programs`.
[[nodiscard]] std::string headline_of(const Summary& summary);

/// As in `seen 40 times, 34 of them not shrunk`.
[[nodiscard]] std::string frequency_of(const Listed& listed);

/// The share of decided programs with each feature, from 0 to 1, unused features too.
[[nodiscard]] std::vector<std::pair<std::string, double>> feature_shares(const Summary& summary);

/// For each `backend/pass`, the share of that backend's decided programs on which it was seen to fire.
[[nodiscard]] std::vector<std::pair<std::string, double>> pass_shares(const Summary& summary);

/// Never `0%` for a share above nothing.
[[nodiscard]] std::string percent(double share);

}  // namespace plumbline::fuzz
