#include "verify/suspects/screening.h"

#include "verify/suspects/influence.h"

namespace plumbline::verify::suspects {
namespace {

/// How often alternatives may be evaluated in one window, which bounds the memory too.
constexpr double kMostEvaluations = 6e6;
/// Of its line's suspicion: the promise of a hypothesis that a tape cannot follow.
constexpr double kUnscreened = 0.2;
constexpr double kNeverRan = 1e-3;

class Screener {
 public:
  Screener(const Sites& sites, const Judge& judge, Trials& trials) : sites_(sites), judge_(judge), trials_(trials) {}

  Screening run() && {
    weigh_statements();
    Proposals proposals{sites_, judge_.call(), result_.suspicion};
    for (const auto propose : {propose_constants, propose_operations, propose_indices, propose_names,
                               propose_statements, propose_stale_values})
      propose(proposals);
    std::map<Slip, double> counts;
    for (const Hypothesis& hypothesis : proposals.all) ++counts[hypothesis.slip];
    for (Hypothesis& hypothesis : proposals.all) {
      const double promise = kUnscreened * suspicion_of(hypothesis),
                   oddness = std::log2(counts[hypothesis.slip]) + hypothesis.oddness;
      result_.candidates.push_back({std::move(hypothesis), promise, oddness});
    }
    sort_candidates();
    forecast();
    sort_candidates();
    return std::move(result_);
  }

 private:
  void sort_candidates() {
    constexpr double kBitsForHalf = 6;
    std::ranges::stable_sort(result_.candidates, std::greater(), [](const Candidate& candidate) {
      return candidate.promise * std::exp2(-candidate.oddness / kBitsForHalf);
    });
  }

  [[nodiscard]] std::optional<interp::Tape> tape_of(const Window& window, std::vector<interp::Alternative> beside) {
    trials_.show_progress("data flow");
    ir::Program program = sites_.program;
    window.column.fit(program);
    trials_.charge(10 * window.stores);
    return interp::run_taped(program, window.column.call_within(judge_.call()),
                             {window.column.flags, window.column.elements, std::move(beside)}, judge_.limits());
  }

  /// The windows' scores are multiplied, and the root is taken by the number of those that are wrong.
  [[nodiscard]] double weight_of_a_window() const {
    return 1 / std::max(1.0, static_cast<double>(std::ranges::count_if(trials_.windows, &Window::wrong)));
  }

  void weigh_statements() {
    std::vector<double>& suspicion = result_.suspicion;
    suspicion.assign(sites_.seats.size(), 1), evaluations_.assign(sites_.seats.size(), 0);
    for (const Window& window : trials_.windows) {
      std::optional<interp::Tape> tape = tape_of(window, {});
      if (!tape) return;
      for (const interp::Tape::Mark& mark : tape->marks) {
        if (sites_.has_seat(*mark.stmt))
          evaluations_[sites_.seat_of(*mark.stmt).number] += 1 / static_cast<double>(trials_.windows.size());
      }
      const auto scores = Influence(std::move(*tape), window).suspicion();
      for (const Seat& seat : sites_.seats) {
        const auto found = scores.find(seat.stmt.get());
        const double score = found != scores.end() ? found->second : window.wrong > 0 ? kNeverRan : 1;
        suspicion[seat.number] *= std::pow(score, weight_of_a_window());
      }
    }
    is_taped_ = true;
    // A loop or a region has no value of its own.
    for (auto seat = sites_.seats.rbegin(); seat != sites_.seats.rend(); ++seat) {
      if (!seat->parent || evaluations_[seat->parent->number] > 0) continue;
      suspicion[seat->parent->number] = std::max(suspicion[seat->parent->number], suspicion[seat->number] / 2);
    }
    const double most = suspicion.empty() ? 1 : std::ranges::max(suspicion);
    for (double& each : suspicion) each /= most;
  }

  [[nodiscard]] double suspicion_of(const Hypothesis& hypothesis) const {
    double most = 0;
    for (const auto& change : hypothesis.expressions)
      most = std::max(most, result_.suspicion[sites_.spot_of(*change.first).seat->number]);
    if (!hypothesis.expressions.empty()) return hypothesis.slip == Slip::Bound ? std::sqrt(most) : most;
    for (const auto& change : hypothesis.statements)
      most = std::max(most, result_.suspicion[sites_.seat_of(*change.first).number]);
    // Other bounds compute points that the run did not.
    return hypothesis.slip == Slip::Bound ? 1 : most;
  }

  struct Followed {
    Candidate* candidate;
    std::vector<interp::Alternative> alternatives;
    std::optional<double> scale;
  };

  /// The most suspect candidates that a tape can follow.
  std::vector<Followed> choose_followed() {
    std::vector<Followed> followed;
    double evaluations = 0;
    for (Candidate& candidate : result_.candidates) {
      if (!is_taped_ || evaluations > kMostEvaluations) break;
      const std::optional<Unknown>& unknown = candidate.hypothesis.unknown;
      Followed own{&candidate, alternatives_for(candidate.hypothesis, sites_)};
      if (own.alternatives.empty()) continue;
      if (!unknown || unknown->is_threshold) own.scale = 1;
      evaluations += evaluations_of(own), candidate.promise = 1;
      followed.push_back(std::move(own));
    }
    return followed;
  }

  [[nodiscard]] double evaluations_of(const Followed& followed) const {
    double count = 0;
    for (const interp::Alternative& own : followed.alternatives)
      count += evaluations_[sites_.spot_of(*own.written).seat->number];
    return count;
  }

  /// Says whether the window could be taped.
  bool forecast_in(const Window& window, std::vector<Followed>& followed) {
    std::vector<interp::Alternative> alternatives;
    for (const Followed& own : followed) {
      alternatives.insert(alternatives.end(), own.alternatives.begin(), own.alternatives.end());
      trials_.charge(static_cast<std::int64_t>(evaluations_of(own) / 2));
    }
    std::optional<interp::Tape> tape = tape_of(window, std::move(alternatives));
    if (!tape) return false;
    const Influence influence(std::move(*tape), window);
    std::size_t first = 0;
    for (Followed& own : followed) {
      const std::size_t end = first + own.alternatives.size();
      const auto [promise, scale] = influence.forecast(std::exchange(first, end), end, own.scale);
      own.candidate->promise *= std::pow(promise, weight_of_a_window());
      const std::optional<Unknown> unknown = own.scale ? std::nullopt : own.candidate->hypothesis.unknown;
      const double start = unknown ? unknown->written + (unknown->tried - unknown->written) * scale : 0;
      if (unknown && std::isfinite(start)) own.candidate->hypothesis = with_value(own.candidate->hypothesis, start);
      own.scale = scale;
    }
    return true;
  }

  /// After each window only the best third is followed further.
  void forecast() {
    constexpr std::size_t kAlwaysFollowed = 1500;
    constexpr double kLeftByLaterWindows = 0.1;
    std::vector<Followed> followed = choose_followed();
    for (const Window& window : trials_.windows) {
      if (followed.empty() || !forecast_in(window, followed) || &window == &trials_.windows.back()) return;
      std::ranges::stable_sort(followed, std::greater(), [](const Followed& own) { return own.candidate->promise; });
      for (const std::size_t kept = std::max(kAlwaysFollowed, followed.size() / 3); followed.size() > kept;
           followed.pop_back())
        followed.back().candidate->promise *= kLeftByLaterWindows;
    }
  }

  const Sites& sites_;
  const Judge& judge_;
  Trials& trials_;
  Screening result_;
  std::vector<double> evaluations_;  ///< By seat, in one window.
  bool is_taped_ = false;
};

}  // namespace

Screening screen(const Sites& sites, const Judge& judge, Trials& trials) {
  return Screener(sites, judge, trials).run();
}

}  // namespace plumbline::verify::suspects
