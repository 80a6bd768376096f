// One run of `bench`: its backends, each stencil's turn, and the standings.
#pragma once

#include "bench/oracle_race.h"
#include "bench/standings.h"

namespace plumbline::bench {

inline constexpr ir::Index3 kDefaultDomain{256, 256, 80}, kOracleDomain{16, 16, 40};

struct Lineup {
  std::vector<std::string> backends;  ///< None means ours.
  std::vector<std::string> peers;
  bool oracle = false;  ///< In their place, the oracle runs against GT4Py's interpreter.
  std::int64_t repeats = 10;
};

class Benchmark {
 public:
  /// Sets the threads that all backends get, so it must come before any is started.
  explicit Benchmark(Lineup lineup);

  /// Keeps those that are available, and says what each runs on.
  [[nodiscard]] report::Outcome choose_targets(const std::function<backend::Target(const std::string&)>& target_of);
  [[nodiscard]] bool has_targets() const { return !targets_.empty(); }

  /// Adds a row to the standings. Without a domain or inputs, a file runs on the default domain.
  void time(verify::Loader loader, const verify::Located& located, const verify::VerifyOptions& options,
            report::Outcome& outcome);

  [[nodiscard]] const Standings& standings() const { return standings_; }
  /// The table, and the keys that head the JSON.
  [[nodiscard]] report::Outcome summary() const;

 private:
  [[nodiscard]] std::optional<double> triad();
  void report_row(const Standing& row, report::Outcome& outcome) const;

  Lineup lineup_;
  std::vector<backend::Target> targets_;
  Standings standings_;
  OracleRace race_;
  std::optional<int> threads_;
};

}  // namespace plumbline::bench
