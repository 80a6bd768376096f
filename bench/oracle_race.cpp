#include "bench/oracle_race.h"

#include <fmt/format.h>

#include "bench/standings.h"

namespace plumbline::bench {
namespace {

double median_seconds(std::int64_t repeats, const std::function<void()>& work) {
  std::vector<double> seconds;
  while (std::ssize(seconds) < repeats) seconds.push_back(seconds_for(work));
  return median(seconds);
}

}  // namespace

Json OracleRace::add(const verify::Subject& subject, const Measurement& peer, const backend::Target& target,
                     std::int64_t repeats, interp::Limits limits) {
  const ir::Program& program = subject.parsed.program;
  const ir::Call& call = subject.call;
  limits = {limits.loop_steps, limits.precision_bits};
  bool resolved = false;
  const double ieee = median_seconds(repeats, [&] { (void)interp::run_ieee(program, call, limits); });
  const double bounds = median_seconds(repeats, [&] { (void)interp::run_bounds(program, call, target.model, limits); });
  const double exact = median_seconds(1, [&] { resolved = !interp::run_exact(program, call, limits).unresolved; });

  Json json = Json::object(
      {{"ieee_seconds", ieee}, {"bounds_seconds", bounds}, {"exact_seconds", resolved ? Json(exact) : Json()}});
  const auto in_ms = [](double seconds) { return fmt::format("{:.1f}", 1e3 * seconds); };
  std::vector<std::string>& row = rows_.emplace_back();
  row = {program.name, in_ms(ieee), in_ms(bounds), resolved ? in_ms(exact) : "unresolved", "-", "-", "-"};
  if (const std::optional<double> theirs = seconds_of(peer)) {
    speedups_.push_back(*theirs / (ieee + bounds));
    json["speedup"] = speedups_.back();
    json["exact_speedup"] = resolved ? Json(*theirs / exact) : Json();
    row[4] = in_ms(*theirs);
    row[5] = fmt::format("{:.1f}x", speedups_.back());
    if (resolved) row[6] = fmt::format("{:.2f}x", *theirs / exact);
  }
  return json;
}

report::Outcome OracleRace::summarise(const std::string& peer) const {
  std::vector<std::vector<std::string>> table{{"ms", "ieee", "bounds", "exact", peer, "ieee and bounds", "exact"}};
  table.insert(table.end(), rows_.begin(), rows_.end());
  report::Outcome outcome{.text = "\n" + table_of(table)};
  outcome.json = Json::object({{"geomean_speedup", speedups_.empty() ? Json() : Json(geometric_mean(speedups_))},
                               {"compared_stencils", speedups_.size()}});
  if (!speedups_.empty()) {
    outcome.text +=
        fmt::format("ieee and bounds against {}: {:.1f}x in the geometric mean\n", peer, geometric_mean(speedups_));
  }
  return outcome;
}

}  // namespace plumbline::bench
