// How the backends of one benchmark compare: as a table, as JSON and as a plot.
#pragma once

#include "bench/measure.h"
#include "report/outcome.h"

namespace plumbline::bench {

/// One stencil's measurements, by backend. The first backend is set against the best of the peers.
struct Standing {
  std::string stencil;
  std::vector<Measurement> measurements;
  std::optional<double> triad;  ///< In bytes a second, measured just before.
};

struct Standings {
  std::vector<std::string> backends;
  std::size_t first_peer = 0;  ///< The peers come last.
  std::vector<Standing> rows;
};

/// The median run; nothing if the backend got no time.
[[nodiscard]] std::optional<double> seconds_of(const Measurement& measured);

struct Comparison {
  std::size_t best_peer = 0;
  double speedup = 0;
  std::optional<double> first_result_speedup;  ///< Over the peer whose first result came soonest.
};

/// Nothing unless the first backend and a peer both have a time.
[[nodiscard]] std::optional<Comparison> compare(const Standings& standings, const Standing& row);

[[nodiscard]] double geometric_mean(const std::vector<double>& values);

/// The table, and the keys that head the JSON.
[[nodiscard]] report::Outcome summarise(const Standings& standings);

/// An SVG file.
[[nodiscard]] std::string plot(const Standings& standings);

/// The first column is set left and the others right.
[[nodiscard]] std::string table_of(const std::vector<std::vector<std::string>>& rows);

}  // namespace plumbline::bench
