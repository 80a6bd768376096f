#include "bench/standings.h"

#include <fmt/format.h>

#include <cmath>

#include "support/text.h"

namespace plumbline::bench {
namespace {

std::vector<std::string> cells_of(const Standings& standings, const Standing& row) {
  std::vector<std::string> cells{row.stencil};
  for (const Measurement& measured : row.measurements) {
    const std::optional<double> seconds = seconds_of(measured);
    cells.push_back(seconds ? fmt::format("{:.2f}", 1e3 * *seconds) : std::string(name_of(measured.result.verdict)));
  }
  const Measurement& own = row.measurements.front();
  const std::optional<double> seconds = seconds_of(own);
  const std::optional<Comparison> compared = compare(standings, row);
  const double bytes = static_cast<double>(own.bytes);
  cells.push_back(compared ? fmt::format("{:.2f}x", compared->speedup) : "-");
  cells.push_back(seconds && row.triad ? fmt::format("{:.0f}%", 100 * bytes / *seconds / *row.triad) : "-");
  cells.push_back(compared && compared->first_result_speedup
                      ? fmt::format("{:.0f}x sooner", *compared->first_result_speedup)
                      : "-");
  return cells;
}

}  // namespace

std::optional<double> seconds_of(const Measurement& measured) {
  return measured.seconds.empty() ? std::nullopt : std::optional(median(measured.seconds));
}

std::optional<Comparison> compare(const Standings& standings, const Standing& row) {
  const Measurement& own = row.measurements.front();
  std::optional<Comparison> best;
  std::optional<double> soonest;
  for (std::size_t n = standings.first_peer; n < row.measurements.size() && seconds_of(own); ++n) {
    const Measurement& peer = row.measurements[n];
    if (!seconds_of(peer)) continue;
    const double speedup = *seconds_of(peer) / *seconds_of(own);
    if (!best || speedup < best->speedup) best = {n, speedup};
    if (peer.first_result_seconds) soonest = std::min(soonest.value_or(HUGE_VAL), *peer.first_result_seconds);
  }
  if (soonest && own.first_result_seconds) best->first_result_speedup = *soonest / *own.first_result_seconds;
  return best;
}

double geometric_mean(const std::vector<double>& values) {
  double logs = 0;
  for (const double value : values) logs += std::log(value);
  return std::exp(logs / static_cast<double>(values.size()));
}

report::Outcome summarise(const Standings& standings) {
  std::vector<std::vector<std::string>> table{{"ms"}};
  table[0].insert(table[0].end(), standings.backends.begin(), standings.backends.end());
  table[0].insert(table[0].end(), {"speed-up", "of triad", "first result"});
  std::vector<double> speedups, triads;
  for (const Standing& row : standings.rows) {
    table.push_back(cells_of(standings, row));
    if (const std::optional<Comparison> compared = compare(standings, row)) speedups.push_back(compared->speedup);
    if (row.triad) triads.push_back(*row.triad);
  }

  report::Outcome outcome;
  outcome.json = Json::object({{"geomean_speedup", speedups.empty() ? Json() : Json(geometric_mean(speedups))},
                               {"compared_stencils", speedups.size()},
                               {"triad_bytes_per_second", triads.empty() ? Json() : Json(median(triads))}});
  if (standings.first_peer == standings.backends.size() || standings.rows.empty()) return outcome;
  outcome.text = "\n" + table_of(table);
  if (!triads.empty()) outcome.text += fmt::format("triad: {:.1f} GB/s\n", median(triads) / 1e9);
  if (!speedups.empty()) {
    outcome.text +=
        fmt::format("{} against the best peer for each: {:.2f}x in the geometric mean of {}\n",
                    standings.backends.front(), geometric_mean(speedups), counted(std::ssize(speedups), "stencil"));
  }
  return outcome;
}

std::string table_of(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t n = 0; n < row.size(); ++n) widths[n] = std::max(widths[n], row[n].size());
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t n = 1; n < row.size(); ++n) text += fmt::format("  {:>{}}", row[n], widths[n]);
    text += "\n";
  }
  return text;
}

}  // namespace plumbline::bench
